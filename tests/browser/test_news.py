"""News that arrives during an edit, and handing an article over."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import headline, notice, skip_ratings, submit
from tests.conftest import DRAFTS

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]
NOTE_ALERTS = """
window.alerts = [];
OscillatorNode.prototype.start = () => alerts.push("sound");
OscillatorNode.prototype.stop = () => {};
window.Notification = class extends EventTarget {
  static permission = "granted";
  static requestPermission = async () => "granted";
  constructor(title) { super(); alerts.push(title); }
};
"""


def test_news_leaves_the_ime_alone_and_one_key_parks_the_edit(page, open_desk, add_article):
    open_desk()
    place = headline(page).bounding_box()
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "か", "selectionStart": 1, "selectionEnd": 1})
    add_article(
        "wave", "津波警報が出た。", {17: "津波警報", 54: "津波警報が出た。"}, is_urgent=True
    )
    expect(page).to_have_title(re.compile(r"^\(1\) "))
    assert headline(page).bounding_box() == place
    page.keyboard.press("Alt+J")
    ime.send("Input.insertText", {"text": "化"})
    expect(headline(page)).to_have_value(f"{DRAFTS[17]}化")
    page.keyboard.press("Alt+J")
    expect(headline(page)).to_have_value("津波警報")
    expect(notice(page, "Parked")).to_be_visible()
    expect(page).to_have_title("Desk · Tanzaku")
    submit(page)
    skip_ratings(page)
    expect(headline(page)).to_have_value(f"{DRAFTS[17]}化")


def test_a_handover_is_announced_once_and_opens_with_its_note(
    page, open_desk, add_article, visit, colleague
):
    page.add_init_script(NOTE_ALERTS)
    open_desk()
    page.keyboard.insert_text("か")
    page.keyboard.press("Alt+H")
    page.get_by_label("Hand over to").select_option("colleague")
    page.get_by_label("Note for the next editor").fill("人数を確認中")
    page.keyboard.press("Enter")
    expect(notice(page, "Handed over: ")).to_be_visible()
    visit(colleague)
    expect(notice(page, "Handed over to you")).to_be_visible()
    page.get_by_label("Play a sound").check()
    page.get_by_label("Show a notification").check()
    page.keyboard.press("Alt+J")
    expect(notice(page, "人数を確認中")).to_be_visible()
    expect(headline(page)).to_have_value(f"{DRAFTS[17]}か")
    add_article("wave", is_urgent=True)
    expect(page).to_have_title(re.compile(r"^\(1\) "))
    page.keyboard.press("Alt+Y")
    expect(page).to_have_title("Desk · Tanzaku")
    assert page.evaluate("alerts") == ["sound", "Urgent"]
