"""From sign-in to export, against a real server, worker and model."""

import csv

import pytest
from playwright.sync_api import expect

from editorapp.desk.models import RATINGS
from tests.browser.steps import (
    headline,
    notice,
    sign_in,
    start_editing,
    submit,
    summary,
    wait_for_drafts,
)
from tests.files import SAMPLES, write_lines


@pytest.mark.slow
def test_from_sign_in_to_export(page, installation, tmp_path):
    installation.start("--articles", write_lines(tmp_path / "wire.jsonl", SAMPLES[:2]))
    sign_in(page, installation.url, "admin", installation.password)
    start_editing(page)
    expect(page.get_by_role("heading")).to_have_text(SAMPLES[1]["title"])
    wait_for_drafts(page)
    drafts = [headline(page).input_value(), summary(page).input_value()]

    page.keyboard.press("Control+A")
    page.keyboard.insert_text("青葉野電機が北瀬市に蓄電池の新工場へ")
    expect(page.locator(".counter").first).to_have_text("1 over 18 / 17", use_inner_text=True)
    page.keyboard.press("Control+Enter")
    expect(notice(page, "Too long to submit")).to_be_visible()
    page.keyboard.press("Alt+S")
    expect(page.locator(".is-over")).to_have_count(0)
    page.keyboard.press("Control+Z")
    expect(headline(page)).to_have_value("青葉野電機が北瀬市に蓄電池の新工場へ")
    page.keyboard.press("End")
    page.keyboard.press("Backspace")
    submit(page)
    page.keyboard.type("32554")
    page.keyboard.press("Backspace")
    page.keyboard.type("1234")
    page.keyboard.press("Enter")

    expect(page.get_by_role("heading")).to_have_text(SAMPLES[0]["title"])
    wait_for_drafts(page)
    expect(headline(page)).to_be_focused()
    submit(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="The queue is empty")).to_be_visible()

    page.get_by_role("link", name="Paste an article").click()
    page.get_by_label("Body").fill(SAMPLES[2]["body"])
    page.get_by_role("button", name="Add and open").click()
    wait_for_drafts(page)
    expect(notice(page, "Saved")).to_be_visible()

    page.get_by_role("link", name="Timings").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))

    def column(name):
        return [row[name] for row in rows]

    assert column("state") == ["submitted"] * 4 + ["open"] * 2
    assert column("slot") == ["17", "54"] * 3
    assert column("slot_order")[:4] == ["1", "2"] * 2
    assert column("draft")[:2] == drafts
    assert column("final")[:2] == ["青葉野電機が北瀬市に蓄電池の新工場", drafts[1]]
    assert column("edit_distance")[1] == "0"
    assert [rows[0][f"help_{name}"] for name in ("shorten", "taken", "undone")] == ["1"] * 3
    assert column("draft_over") == ["0"] * 6
    assert all(name.startswith("starter-") for name in column("model_version"))
    assert all(float(seconds) > 0 for seconds in column("edit_seconds")[:4])
    assert all(float(seconds) > 0 for seconds in column("rating_seconds")[:2])
    assert ["".join(row[name] for name in RATINGS) for row in rows[:4]] == ["3255", "1234", "", ""]
    assert "Traceback" not in installation.output
