"""What the desk shows about a text: the sign, the marks and the warnings."""

import pytest
from playwright.sync_api import expect

from editorapp.drafting.models import Slot
from tests.browser.steps import headline, notice, submit, summary
from tests.editorapp.work import published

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
