"""Putting a warning's word right with one key."""

import pytest
from playwright.sync_api import expect

from editorapp.desk.models import Edit, Preferences
from editorapp.drafting.models import Slot
from tests.browser.steps import headline, submit

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]
DRAFT = "𠮷田でけが、けが３人"


def test_a_fix_is_one_key_and_one_undo_and_is_not_typing(page, slots, open_desk):
    Preferences.objects.create(pk=1, spellings="負傷者, けが")
    Slot.objects.filter(name="17").update(limit=13.5, rule="width", width="half")
    open_desk(body="𠮷田で3人がけがをした。", drafts={17: DRAFT, 54: "3人がけがをした。"})
    box = headline(page)
    expect(page.locator(".is-active .fix")).to_have_count(2)
    expect(page.locator(".is-active .sign .is-excess")).to_have_count(0)
    key = {"key": "x", "code": "KeyX", "altKey": True, "bubbles": True, "isComposing": True}
    box.dispatch_event("keydown", key)
    expect(box).to_have_value(DRAFT)
    page.keyboard.press("Alt+X")  # The cursor is at the end.
    expect(box).to_have_value("𠮷田でけが、けが3人")
    page.keyboard.press("Alt+X")
    page.keyboard.press("Control+Z")
    expect(box).to_have_value("𠮷田でけが、けが3人")
    selected = box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
    assert selected == "けが、けが"  # Not all of it, which the next key would wipe out.
    page.locator(".is-active .fix").click()
    expect(box).to_have_value("𠮷田で負傷者、負傷者3人")
    expect(box).to_be_focused()
    submit(page)
    edit = Edit.objects.get(slot__name="17")
    assert (edit.text, edit.help_taken, edit.help_undone) == ("𠮷田で負傷者、負傷者3人", 0, 0)
    assert (edit.warnings_shown, edit.warnings_acted_on) == (2, 2)
    assert edit.input_events >= 3  # So that the edit is begun, and parking keeps it.
