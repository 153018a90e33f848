"""The desk page in awkward moments. There is no worker here: the tests store the drafts."""

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from editorapp.desk.models import RATINGS, Claim, Edit
from editorapp.drafting.models import Draft, DraftJob
from editorapp.jobs.models import Worker
from tests.browser.steps import headline, notice, sign_in, submit, summary
from tests.conftest import DRAFTS
from tests.files import COUNTING_CASES
from tests.servers import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
DRAFT = DRAFTS[17]


def stored():
    return Edit.objects.get(slot__limit=17)


def type_and_save(page, text):
    page.keyboard.insert_text(text)
    expect(notice(page, "Saved")).to_be_visible()


def test_the_browser_counts_as_the_server_does(page, open_desk):
    open_desk()
    script = """async (cases) => {
        const { count } = await import("/static/desk/counting.js");
        return cases.map(({ text }) => ({ text, ...Object.fromEntries(
            ["characters", "width", "vertical"].map((rule) => [rule, count(text, rule)])) }));
    }"""
    assert page.evaluate(script, COUNTING_CASES) == COUNTING_CASES


def test_an_ime_can_pass_the_limit_and_its_keys_fire_nothing(page, open_desk):
    open_desk()
    ime = page.context.new_cdp_session(page)
    reading = "ひなんしじをはっぴょう"
    ime.send("Input.imeSetComposition", {"text": reading, "selectionStart": 11, "selectionEnd": 11})
    expect(page.locator("mark").first).to_have_text("はっぴょう")
    key = {"key": "Enter", "ctrlKey": True, "bubbles": True}
    headline(page).dispatch_event("keydown", key | {"isComposing": True})
    ime.send("Input.insertText", {"text": "避難"})
    headline(page).dispatch_event("keydown", key | {"keyCode": 229})
    for name in ("Enter", "Escape", "1", "?"):
        page.keyboard.press(name)
    expect(headline(page)).to_be_focused()
    expect(headline(page)).to_have_value(f"{DRAFT}避難1?")
    submit(page)
    assert (stored().characters_inserted, stored().characters_deleted) == (4, 0)


def test_a_long_paste_stays_whole_on_one_line(page, open_desk):
    open_desk()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('、避難指示\\nを発表した')")
    page.keyboard.press("Control+V")
    expect(headline(page)).to_have_value(f"{DRAFT}、避難指示を発表した")
    expect(page.locator("mark").first).to_have_text("発表した")


def test_a_reload_keeps_text_and_time(page, open_desk):
    open_desk()
    page.wait_for_timeout(500)
    page.keyboard.insert_text("か")
    page.reload()
    expect(headline(page)).to_have_value(f"{DRAFT}か")
    expect(headline(page)).to_be_editable()
    page.wait_for_timeout(500)
    submit(page)
    assert stored().edit_seconds >= 1
    assert (stored().text, stored().input_events) == (f"{DRAFT}か", 1)


def test_text_typed_offline_survives_closing_the_tab(page, open_desk):
    open_desk()
    url, context = page.url, page.context
    context.set_offline(True)
    page.keyboard.insert_text("か")
    expect(notice(page, "cannot be reached")).to_be_visible()
    page.goto("about:blank")
    page.close()
    again = context.new_page()
    context.set_offline(False)
    again.route("**/save/", lambda route: route.abort(), times=1)  # The first delivery fails too.
    again.goto(url)
    expect(headline(again)).to_have_value(f"{DRAFT}か")
    assert stored().input_events == 1


def test_an_expired_login_loses_nothing(page, open_desk, live_server):
    open_desk()
    Session.objects.all().delete()
    page.keyboard.insert_text("か")
    expect(notice(page, "You have been signed out")).to_be_visible()
    sign_in(page.context.new_page(), live_server.url, "editor", "secret")
    expect(notice(page, "Saved")).to_be_visible()
    assert (stored().text, stored().input_events) == (f"{DRAFT}か", 1)
    page.get_by_role("button", name="Sign out").click()  # Its form has the old login's token.
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


@pytest.mark.parametrize(("choice", "ending"), [("Keep mine", "古"), ("Use that one", "新")])
def test_a_stale_tab_keeps_its_text_until_the_editor_chooses(page, open_desk, choice, ending):
    open_desk()
    page.route("**/save/", lambda route: route.abort())
    other = page.context.new_page()
    other.goto(page.url)
    expect(headline(other)).to_be_focused()
    type_and_save(other, "新")
    other.close()
    page.keyboard.insert_text("古")
    page.unroute("**/save/")
    expect(notice(page, "Another tab saved")).to_contain_text(f"{DRAFT}新")
    expect(headline(page)).to_have_value(f"{DRAFT}古")
    assert stored().text == f"{DRAFT}新"
    page.get_by_role("button", name=choice).click()
    submit(page)
    assert stored().text == DRAFT + ending


def test_a_pause_and_a_hidden_tab_stop_the_clock(page, open_desk):
    open_desk()
    page.keyboard.press("Alt+P")
    expect(notice(page, "Paused.")).to_be_visible()
    page.wait_for_timeout(300)
    page.keyboard.insert_text("か")
    expect(notice(page, "Paused.")).to_be_hidden()
    hide = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hide, True)
    page.wait_for_timeout(300)
    page.evaluate(hide, False)
    submit(page)
    assert min(stored().paused_seconds, stored().hidden_seconds) >= 0.29


def test_without_a_worker_the_editor_writes_from_nothing(page, open_desk):
    open_desk(drafts={})
    expect(notice(page, "No worker is running")).to_be_visible()
    page.keyboard.insert_text("地震")
    page.keyboard.press("Control+Enter")
    page.keyboard.insert_text("地震があった。")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("radiogroup")).to_have_count(4)
    page.keyboard.type("1234\n")
    expect(page.get_by_role("heading", name="The queue is empty")).to_be_visible()
    assert (stored().draft, stored().draft_readability, stored().final_readability) == (
        None,
        None,
        1,
    )


def test_a_late_draft_fills_an_empty_box_but_never_replaces_typing(page, open_desk, slots):
    Worker.objects.create(name="worker", seen_at=timezone.now())
    revision = open_desk(drafts={})
    expect(notice(page, "Drafting…")).to_be_visible()
    page.keyboard.insert_text("地震")
    for slot in slots:
        Draft.objects.create(revision=revision, slot=slot, text=DRAFTS[slot.limit])
    expect(summary(page)).to_have_value(DRAFTS[54])
    submit(page)
    assert (stored().text, stored().draft) == ("地震", None)
    assert stored().waiting_seconds > 0
    assert Edit.objects.get(slot__limit=54).draft.text == DRAFTS[54]


def test_a_failed_draft_shows_its_reason(page, open_desk):
    open_desk(drafts={})
    DraftJob.objects.update(state="failed", error="Not Japanese.")
    expect(notice(page, "No draft could be made")).to_contain_text("Not Japanese.")


def test_skipping_keeps_the_text_and_moves_on(page, open_desk):
    open_desk()
    page.keyboard.insert_text("か")
    for key in ("Alt+N", "Shift+Tab", *"12", "Enter", "2"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="The queue is empty")).to_be_visible()
    assert (Claim.objects.get().state, stored().text) == ("skipped", f"{DRAFT}か")
    assert list(Claim.objects.values_list("skip_reason", "skip_note")) == [("duplicate", "12")]
    expect(notice(page, "Skipped: Duplicate")).to_be_visible()


def test_no_slot_can_be_accepted_with_the_clock_stopped(page, open_desk):
    open_desk()
    for key in ("Alt+P", "Tab"):
        page.keyboard.press(key)
    expect(notice(page, "Paused.")).to_be_hidden()
    page.keyboard.press("Alt+P")
    submit(page)  # The first press only ends the pause.
    assert all(edit.edit_seconds > 0 and edit.slot_order for edit in Edit.objects.all())


def test_a_submission_and_ratings_typed_ahead_of_the_network_arrive_in_order(page, open_desk):
    open_desk()
    page.context.set_offline(True)
    for key in ("Control+Enter", "Control+Enter", *"1234"):
        page.keyboard.press(key)
    expect(notice(page, "cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_role("radio", checked=True)).to_have_count(4)
    page.reload()
    expect(page.get_by_role("radio", checked=True)).to_have_count(4)
    page.keyboard.type("5\n")
    expect(page.get_by_role("heading", name="The queue is empty")).to_be_visible()
    assert list(Edit.objects.order_by("slot__limit").values_list(*RATINGS)) == [
        (1, 2, 3, 4),
        (5, None, None, None),
    ]


def test_a_long_article_scrolls_without_leaving_the_slot(page, open_desk):
    open_desk(body="地震があった。\n" * 100)
    page.keyboard.press("PageDown")
    wait_for(lambda: page.evaluate("document.querySelector('article').scrollTop > 0"))
    expect(headline(page)).to_be_focused()
