"""What the verifier reads, and how its doubts become a warning."""

import random

import pytest

from summarizer.checks.findings import Span
from summarizer.corpus import Article
from summarizer.verifier.corruptions import corrupt
from summarizer.verifier.excerpts import Transition, excerpt, origins
from summarizer.verifier.faults import passage_about, words_at_fault

LEAK = Article("会員情報が流出", "住所や氏名が流出した。\nカード情報は含まれない。同社は謝罪した。")
LONG = Article("新工場", "市は道路の整備を進める。" * 40 + "工場では千人を雇用する。完成は再来年。")


def test_a_later_sentence_is_read_only_for_a_text_that_draws_on_it():
    opening = excerpt(LONG).body
    assert opening == LONG.body[:300]
    assert excerpt(LONG, "市が道路を整備").body == opening
    assert excerpt(LONG, "新工場で千人を雇用").body == opening + "工場では千人を雇用する。"


def test_each_character_is_traced_to_where_it_was_copied_from():
    found = origins("カード情報も流出", LEAK.body)
    assert [origin.position for origin in found] == [12, 13, 14, 15, 16, None, 6, 7]
    steps = [origin.step for origin in found]
    assert steps[4:7] == [Transition.CONTINUES, Transition.NOT_FOUND, Transition.CHANGES_SENTENCE]


@pytest.mark.parametrize(
    ("probs", "marked"),
    [([0, 0.1, 0.9, 0], "流出"), ([0.5, 0.9, 0.1, 0], "カード情報"), ([0, 0, 0, 0.9], "流出")],
)
def test_a_warning_covers_whole_words_around_the_worst_token(probs, marked):
    spans = [Span(0, 2), Span(2, 5), Span(5, 6), Span(6, 7)]
    assert "カード情報流出"[slice(*words_at_fault("カード情報流出", spans, probs))] == marked


def test_the_passage_is_the_sentence_about_the_words_at_fault():
    assert passage_about("カード情報流出", Span(0, 5), LEAK) == "カード情報は含まれない。"
    assert passage_about("台風が接近", Span(0, 2), LEAK) == ""


@pytest.mark.parametrize(
    ("summary", "body", "twins"),
    [
        ("汐見銀行が黒字", "", {("汐見銀行が赤字", "赤字")}),
        ("３人が避難", "５日に３人が避難し、８人が残った。", {("８人が避難", "８人")}),
        ("ベルトラン監督", "", {("トラン監督", "トラン")}),
    ],
)
def test_a_corruption_changes_one_fact_and_marks_it(summary, body, twins):
    found = [corrupt(summary, Article("", body), random.Random(seed)) for seed in range(10)]
    assert {(twin.text, twin.text[slice(*twin.fault)]) for twin in found} == twins


def test_a_summary_with_no_fact_to_change_has_no_twin():
    assert corrupt("雨が降る", LEAK, random.Random(0)) is None
