"""What comes between an editor's key and the server: a lost network, an update, an accent."""

import pytest
from playwright.sync_api import expect

from editorapp.desk import claims
from editorapp.desk.models import Claim, Edit
from tests.browser.steps import headline, notice, submit, summary
from tests.conftest import DRAFTS, UPDATE
from tests.editorapp.work import finish, published

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def submit_offline_and_leave(page):
    address = page.url
    page.context.set_offline(True)
    page.keyboard.insert_text("か")
    for _ in range(2):
        page.keyboard.press("Control+Enter")
    expect(notice(page, "cannot be reached")).to_be_visible()
    page.route("**/desk/*/*/", lambda route: route.abort())
    page.goto("about:blank")
    page.context.set_offline(False)
    page.unroute_all()
    return address


def test_a_submission_made_offline_is_sent_after_a_reload(page, open_desk):
    open_desk()
    page.goto(submit_offline_and_leave(page))
    expect(page.get_by_role("button", name="Skip ratings")).to_be_visible()
    assert published()[17] == f"{DRAFTS[17]}か"


def test_it_is_not_sent_if_the_story_has_changed_and_other_pages_tell_of_it(
    page, open_desk, add_article, editor, live_server
):
    open_desk()
    submit_offline_and_leave(page)
    add_article(**UPDATE)
    other = claims.switch_to(editor, add_article("other").article)
    page.goto(f"{live_server.url}/desk/{other.pk}/")
    page.get_by_role("link", name="Open it").click()
    expect(notice(page, "Check it, and submit again")).to_be_visible()
    expect(headline(page)).to_have_value(f"{DRAFTS[17]}か")
    assert published() == {}


def test_a_refused_submission_does_not_stay_on_the_clipboard(page, open_desk, add_article):
    open_desk()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.route("**/save/", lambda route: route.abort())
    add_article(**UPDATE)
    page.keyboard.press("Control+Shift+Enter")
    expect(notice(page, "Do not use the text that was copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == ""


def test_a_shortcut_works_where_a_mac_has_a_dead_key(page, open_desk):
    open_desk()
    key = {"key": "Dead", "code": "KeyN", "keyCode": 229, "altKey": True, "bubbles": True}
    headline(page).dispatch_event("keydown", key | {"isComposing": True})
    expect(page.get_by_role("dialog")).to_be_hidden()
    headline(page).dispatch_event("keydown", key)
    expect(page.get_by_role("dialog")).to_be_visible()


def test_an_article_that_was_left_untouched_is_free_for_colleagues(
    page, open_desk, add_article, colleague
):
    add_article("other")
    open_desk(is_urgent=True)
    page.keyboard.press("Alt+Q")
    with page.expect_response("**/save/"):  # The first page's last events come with the next page.
        page.get_by_role("row").nth(2).get_by_role("button").click()
    page.wait_for_function("() => !Object.keys(localStorage).some((k) => /^tanzaku:1:/.test(k))")
    assert claims.claim_next(colleague).article.key == "a1"


def test_a_second_correction_opens_at_its_own_slot_and_is_trimmed(
    page, visit, add_article, editor, slots
):
    article = add_article().article
    finish(claims.claim_next(editor))
    claims.switch_to(editor, article, slots[0])
    visit(editor, f"/articles/{article.pk}/")
    page.get_by_role("button", name="Correct").nth(1).click()
    expect(summary(page)).to_be_focused()
    summary(page).fill("あ" * 54 + "\u3000")
    for _ in range(2):
        page.keyboard.press("Control+Enter")
    expect(notice(page, "Published:")).to_be_visible()
    assert (published()[54], Claim.objects.count()) == ("あ" * 54, 2)


def test_a_waiting_submission_does_not_pass_for_one_of_an_update_that_came_meanwhile(
    page, open_desk, add_article
):
    open_desk()
    page.route("**/submit/", lambda route: route.abort())
    for _ in range(2):
        page.keyboard.press("Control+Enter")
    expect(notice(page, "cannot be reached")).to_be_visible()
    add_article(**UPDATE)
    expect(notice(page, "A newer text has just arrived")).to_be_visible()
    with page.expect_response("**/submit/"):
        page.unroute_all()
    assert published() == {}
    expect(notice(page, "has just been updated")).to_be_visible()


def test_a_skip_made_offline_is_dropped_if_the_work_went_on_elsewhere(page, open_desk):
    open_desk()
    address = page.url
    page.route("**/skip/", lambda route: route.abort())
    page.keyboard.press("Alt+N")
    page.keyboard.press("1")
    expect(notice(page, "cannot be reached")).to_be_visible()
    page.goto("about:blank")
    page.unroute_all()
    Edit.objects.filter(slot__limit=17).update(text="別の端末で")
    page.goto(address)
    expect(headline(page)).to_be_editable()
    submit(page)
    assert published()[17] == "別の端末で"


def test_cancelling_asks_before_it_discards_what_was_typed_on_an_earlier_page(
    page, visit, add_article, editor, slots
):
    article = add_article().article
    finish(claims.claim_next(editor))
    correction = claims.switch_to(editor, article, slots[0])
    correction.edits.update(text="書きかけ", input_events=1)
    visit(editor, f"/desk/{correction.pk}/")
    expect(headline(page)).to_be_focused()
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    page.keyboard.press("Alt+N")
    expect(notice(page, "The queue is empty")).to_be_visible()
    assert questions == ["Discard your changes?"]


def test_choosing_an_open_article_on_the_queue_page_releases_the_other(
    page, visit, add_article, editor, colleague
):
    claims.switch_to(editor, add_article("begun").article).edits.update(input_events=1)
    claims.switch_to(editor, add_article("urgent", is_urgent=True).article)
    visit(editor)
    page.get_by_text("Your open article:").last.get_by_role("button").click()
    expect(headline(page)).to_be_focused()
    assert claims.claim_next(colleague).article.key == "urgent"
