import pytest
from playwright.sync_api import expect

from editorapp.articles.models import Revision
from tests.browser.steps import headline, notice
from tests.browser.test_together import paste
from tests.english import BODY, TITLE, add_english_slots

pytestmark = pytest.mark.django_db(transaction=True)


def test_an_english_paste_opens_at_once_and_is_counted_and_checked(page, visit, editor, slots):
    add_english_slots()
    visit(editor)
    paste(page, f"{TITLE}\n\n{BODY}")
    expect(headline(page)).to_be_focused()
    assert Revision.objects.values_list("title", "body").get() == (TITLE, BODY)
    paste(page, "Man of 14 held\nin Kitase\n")
    expect(headline(page)).to_have_value("Man of 14 held in Kitase")
    expect(page.locator("[data-length]").first).to_have_text("24")
    expect(notice(page, "“14” does not match")).to_be_visible()
    expect(page.locator(".warnings li")).to_have_count(1)


def test_without_english_slots_an_english_paste_is_shown_first(page, visit, editor, slots):
    visit(editor)
    paste(page, BODY)
    expect(page.get_by_label("Body")).to_have_value(BODY)
    assert not Revision.objects.exists()
