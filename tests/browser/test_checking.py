"""What the desk shows about a text: the sign, the marks and the warnings."""

import pytest
from playwright.sync_api import expect

from editorapp.desk.models import Edit
from editorapp.drafting.models import Slot
from tests.browser.steps import headline, notice, submit, summary
from tests.editorapp.work import published
from tests.servers import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
BODY = (
    "アメリカで１２００人が避難した。警察は男を窃盗の疑いで逮捕した。鉄道は運賃を値上げへ。"
    "地裁は請求を認めなかった。髙橋氏と𠮷田氏がM&Aを決めた。"
)


def test_warnings_come_and_go_as_the_editor_types_and_never_block(page, open_desk, slots):
    Slot.objects.filter(limit=17).update(charset="jis-x-0208")
    open_desk(body=BODY)
    warnings = page.locator(".warnings").first.get_by_role("listitem")
    for text, expected in [
        ("120人が避難", ["“120人” does not match the article’s numbers."]),
        ("米で1200人が避難", []),
        ("男を窃盗で逮捕", ["“窃盗” is stated as fact. The article says “窃盗の疑い”."]),
        ("運賃を値上げ", ["“値上げ” is stated as fact. The article says “値上げへ”."]),
        ("M&A、1200人", []),
        (
            "髙橋氏と𠮷田氏",
            [f"“{c}” is not in JIS X 0208, so a sign may not show it." for c in "髙𠮷"],
        ),
        ("地裁、請求認める", ["“認める”: the article denies it (“認めなかった”)."]),
    ]:
        headline(page).fill(text)
        expect(warnings).to_have_text(expected)
    submit(page)
    assert published()[17] == "地裁、請求認める"


@pytest.mark.slow
def test_the_warnings_that_stayed_on_screen_are_counted_across_a_reload(page, open_desk):
    page.clock.install()
    open_desk(body=BODY, drafts={17: "120人が避難", 54: "1200人が避難した。"})
    warnings = page.locator(".warnings").first
    expect(warnings).to_contain_text("120人")
    page.clock.run_for(1000)
    edit = Edit.objects.filter(slot__limit=17)
    headline(page).fill("1200人が避難")
    wait_for(lambda: edit.get().text == "1200人が避難")
    page.reload()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    for text, warning in (("12人が避難", "12人"), ("運賃を値上げ", "値上げ")):
        headline(page).fill(text)
        page.clock.run_for(200)
        expect(warnings).to_contain_text(warning)
    page.clock.run_for(1000)
    page.clock.resume()
    submit(page)
    counts = Edit.objects.order_by("slot__limit").values_list("warnings_shown", "warnings_acted_on")
    assert list(counts) == [(2, 1), (0, 0)]  # "12人" only flashed by.


def test_used_passages_follow_the_slot_and_new_words_stand_out(page, open_desk):
    open_desk(
        body=f"𠮷田氏の話。\r\n\r\n{BODY}", drafts={17: "男を急きょ逮捕", 54: "1200人が避難した。"}
    )
    expect(page.locator("article .is-used")).to_have_text(["男を", "逮捕"])
    expect(page.locator(".mirror .is-new")).to_have_text(["急きょ"])
    summary(page).focus()
    expect(page.locator("article .is-used")).to_have_text(["１２００人が避難した。"])


@pytest.mark.parametrize(
    ("rule", "cells", "excess"),
    [
        ("vertical", ["25", "日", "1", "2", "0", "円", "高"], "高"),
        ("width", [*"25日120円高", ""], ""),
    ],
)
def test_the_sign_and_the_excess_follow_the_slots_rule(page, open_desk, slots, rule, cells, excess):
    Slot.objects.filter(limit=17).update(rule=rule, limit=6)
    open_desk(drafts={})
    page.keyboard.insert_text("25日120円高")
    expect(page.locator(".sign").first.locator("span")).to_have_text(cells)
    expect(page.locator("mark").first).to_have_text(excess)
    page.keyboard.press("Control+Enter")
    expect(notice(page, "Too long to submit")).to_have_count(len(excess))
