import pytest
from playwright.sync_api import expect

from editorapp.erasure.erasing import erase
from tests.browser.steps import notice

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def test_an_open_desk_drops_its_text_and_leaves(page, open_desk, admin_user):
    erase([open_desk().article_id], admin_user)
    page.keyboard.insert_text("鷺沼")
    expect(notice(page, "That article has been erased")).to_be_visible()
    assert "鷺沼" not in page.evaluate("JSON.stringify(localStorage)")
