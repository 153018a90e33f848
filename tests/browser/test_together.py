"""Updates, review, corrections, search and the fast lane, by keyboard."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from editorapp.articles.incoming import Notice, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import Revision
from editorapp.desk import claims, publishing
from editorapp.desk.models import Claim, Edit, Preferences, Summary
from tests.browser.steps import headline, notice, start_editing, summary
from tests.conftest import DRAFTS, UPDATE
from tests.editorapp.work import finish, published

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def expect_the_new_toll(page):
    changes = page.get_by_role("region", name="What changed")
    expect(changes.locator("del")).to_have_text("3")
    expect(changes.locator("ins")).to_have_text("5")
    expect(notice(page, "“3人” does not match")).to_be_visible()
    expect(headline(page)).to_have_value(DRAFTS[17])


def paste(page, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


def test_an_update_during_an_edit_is_shown_before_anything_is_published(
    page, open_desk, add_article
):
    open_desk()
    page.keyboard.press("Control+Enter")
    add_article(**UPDATE)
    page.keyboard.press("Control+Enter")
    expect_the_new_toll(page)
    assert published() == {}
    expect(page.get_by_role("button", name="Next summary")).to_be_visible()
    expect(page.locator("[data-draft-text]")).to_have_text(list(UPDATE["drafts"].values()))
    expect(notice(page, "Saved")).to_be_visible()
    page.reload()
    expect_the_new_toll(page)
    page.keyboard.press("Alt+M")
    for focused in (summary(page), None):  # Not even this key passes over a slot after an update.
        page.keyboard.press("Control+Shift+Enter" if focused else "Control+Enter")
        expect(focused or page.get_by_role("button", name="Check again")).to_be_focused()
    assert published()[17] == "5人けが"
    assert not Summary.objects.exclude(stale_at=None).exists()
    assert Claim.objects.get().revision.number == 2


def test_a_stale_summary_comes_first_and_shows_what_changed(page, visit, add_article, editor):
    add_article()
    finish(claims.claim_next(editor))
    add_article(**UPDATE)
    add_article("newer")
    visit(editor)
    expect(page.get_by_role("row").nth(1)).to_contain_text("Stale")
    start_editing(page)
    expect_the_new_toll(page)
    page.keyboard.press("Alt+M")
    for _ in range(2):
        page.keyboard.press("Control+Enter")
    expect(notice(page, "Published:")).to_contain_text("5人けが")
    expect(page.locator("article")).to_contain_text("newer")


def test_one_article_follows_another_without_a_page_load(page, open_desk, add_article):
    Preferences.objects.create(pk=1, ratings_every=0)
    add_article("second", drafts={17: "次", 54: "次。"})
    open_desk()
    page.evaluate("window.isSamePage = true")
    for text in ("次", None):
        page.keyboard.insert_text("か")
        for _ in range(2):
            page.keyboard.press("Control+Enter")
        if text:
            expect(headline(page)).to_have_value(text)
            assert page.evaluate("window.isSamePage")
            assert page.url.endswith(f"/desk/{Claim.objects.latest('pk').pk}/")
    expect(page.get_by_role("heading", name="The queue is empty")).to_be_visible()
    edits = Edit.objects.filter(slot__limit=17).order_by("pk")
    assert [(e.text, e.input_events) for e in edits] == [(f"{DRAFTS[17]}か", 1), ("次か", 1)]
    assert page.evaluate("localStorage.length") == 0


def test_a_key_pressed_twice_does_not_publish_the_next_article_unseen(page, open_desk, add_article):
    Preferences.objects.create(pk=1, ratings_every=0)
    add_article("second", drafts={17: "次", 54: "次。"})
    open_desk()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("{ const now = performance.now(); performance.now = () => now; }")
    page.keyboard.press("Control+Shift+Enter")
    expect(headline(page)).to_have_value("次")
    page.keyboard.press("Control+Shift+Enter")
    page.keyboard.insert_text("か")
    expect(notice(page, "Saved")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith(DRAFTS[17])
    assert Summary.objects.count() == 2


def test_a_withdrawal_reaches_an_open_edit_and_stands_unless_it_is_overruled(
    page, visit, add_article, editor, chief
):
    add_article()
    finish(claims.claim_next(editor))
    add_article(**UPDATE)
    visit(editor)
    start_editing(page)
    page.route("**/save/", lambda route: route.abort())
    publishing.withdraw(Summary.objects.get(slot__limit=17), chief, "誤報")
    for _ in range(2):
        page.keyboard.press("Control+Enter")
    expect(notice(page, "Withdrawn by chief: 誤報")).to_be_visible()
    headline(page).fill("")
    page.keyboard.press("Control+Enter")
    expect(notice(page, "Published:")).to_be_visible()
    assert list(published()) == [54]


def test_a_chief_sends_back_and_approves(page, visit, add_article, editor, chief, review_is_on):
    add_article()
    finish(claims.claim_next(editor), "汐見市で地震、3人軽傷")
    visit(chief)
    page.keyboard.press("Alt+R")
    expect(page.locator("del")).to_have_text("けが")
    expect(page.locator("ins")).to_have_text("軽傷")
    expect(page.locator("article .is-used").first).to_contain_text("汐見市")
    page.keyboard.press("Alt+B")
    page.keyboard.insert_text("本文にない")
    page.keyboard.press("Control+Enter")  # In the note, this must not approve.
    expect(notice(page, "Sent back:")).to_be_visible()
    assert published() == {}
    finish(claims.claim_next(editor), "地震で3人けが")
    page.keyboard.press("Alt+R")
    expect(page.get_by_role("button", name="Approve and publish")).to_be_visible()
    page.wait_for_load_state()  # The keys work once the scripts have loaded.
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Nothing is waiting for review")).to_be_visible()
    assert published()[17] == "地震で3人けが"


def test_a_summary_is_found_corrected_and_withdrawn(page, visit, add_article, chief):
    add_article(body="地震でＧＤＰが減った。")
    finish(claims.claim_next(chief))
    visit(chief)
    page.keyboard.press("Alt+W")
    page.keyboard.insert_text("gdp 地震")
    page.keyboard.press("Enter")
    for role, name in (("link", "汐見市で地震"), ("button", "Correct")):
        expect(page.get_by_role(role, name=name).first).to_be_focused()
        page.keyboard.press("Enter")
    expect(headline(page)).to_be_focused()
    headline(page).fill("GDPが減少")
    page.keyboard.press("Control+Enter")
    expect(notice(page, "Published:")).to_be_visible()
    page.keyboard.press("Alt+L")
    expect(page.locator(".text")).to_have_text(["GDPが減少", DRAFTS[17], DRAFTS[54]])
    page.get_by_label("Reason").first.fill("誤報")
    page.keyboard.press("Control+Enter")
    expect(notice(page, "has been withdrawn")).to_be_visible()
    assert list(published()) == [54]


def test_an_empty_queue_shows_new_work_by_itself(page, visit, editor, add_article):
    page.clock.install()
    visit(editor)
    add_article()
    page.clock.run_for(5000)
    expect(page.get_by_role("heading", name="1 article is waiting")).to_be_visible()


def test_the_fast_lane_is_a_paste_and_one_shortcut(page, visit, editor, slots):
    visit(editor)
    paste(page, "北瀬市で初雪\r\n\r\n北瀬市で25日朝、初雪が降った。平年より3日早い。")
    expect(page.get_by_role("heading", name="北瀬市で初雪")).to_be_visible()
    headline(page).fill("初雪")
    summary(page).fill("初雪が降った。")
    page.keyboard.press("Control+Shift+Enter")
    expect(page.get_by_role("button", name="Skip ratings")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "初雪\n初雪が降った。"
    assert published() == {17: "初雪", 54: "初雪が降った。"}


def test_a_paste_outlives_an_expired_login_and_a_stray_one_is_not_stored(
    page, visit, editor, slots
):
    visit(editor)
    paste(page, "not an article")
    expect(page.get_by_label("Body")).to_have_value("not an article")
    Session.objects.all().delete()
    page.get_by_label("Body").fill("初雪が降った。")
    page.keyboard.press("Control+Enter")
    page.get_by_label("Username").fill("editor")
    page.get_by_label("Password").fill("secret")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Body")).to_have_value("初雪が降った。")
    assert not Revision.objects.exists()


def test_a_hold_that_begins_during_an_edit_is_shown(page, open_desk):
    open_desk()
    for status, told in (("withheld", "Withheld by the sender"), ("cancelled", "Skip it.")):
        receive([Notice("a1", WireStatus(status))])
        headline(page).fill(status)
        expect(notice(page, told)).to_be_visible()
