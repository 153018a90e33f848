"""Finishing, keeping words, alternatives and shortening."""

from itertools import combinations

import pytest
from rapidfuzz.distance import Indel

from summarizer.__main__ import main
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import alternatives, shortened
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form, fault
from tests.files import SAMPLES, parse_lines, write_lines

ARTICLE = Article(
    "青葉野電機、北瀬市に蓄電池の新工場　１２００人を雇用へ",
    "青葉野電機は12日、北瀬市に蓄電池の新工場を建設すると発表した。投資額は約800億円で、"
    "１２００人を雇用する。スマートフォン向けの電池も作る。"
    + "市は道路の整備を進める方針を示している。" * 12
    + "工場は汐見港にも近い。",
)


@pytest.fixture(scope="module")
def drafter(starter):
    return Drafter(starter)


def draft(drafter, limit, **wishes):
    return next(drafter.draft([ARTICLE], limit, **wishes))


@pytest.mark.parametrize("limit", [17, 54])
@pytest.mark.parametrize(
    "prefix", ["北瀬市に", "「北瀬", "【速報】", "𠮷田社長、", "1200人の", "New ", "3000人の"]
)
def test_a_draft_goes_on_from_exactly_the_prefix(drafter, prefix, limit):
    text = draft(drafter, limit, prefix=prefix).text
    assert text.startswith(prefix)
    assert count(prefix) < count(text) <= limit
    assert fault(text, Form.for_limit(limit)) is None


@pytest.mark.parametrize(("typed", "word"), [("スマー", "スマート"), ("新工場に12", "新工場に12")])
def test_a_half_typed_word_is_completed(drafter, typed, word):
    text = draft(drafter, 17, prefix=typed).text
    assert text.startswith(word)
    assert text[len(typed)] in "ト日０"


def test_a_prefix_is_measured_as_typed_not_as_the_article_spells_it(drafter):
    text = draft(drafter, 13, prefix="約８００億円の", rule=Rule.WIDTH).text
    assert 7 < count(text, Rule.WIDTH) <= 13


@pytest.mark.parametrize("limit", [17, 54])
@pytest.mark.parametrize(
    "words",
    [["800億円"], ["雇用", "投資"], ["汐見港"], ["EV"], ["電池", "蓄電池", "蓄電池"]],
    ids=["a number", "two", "beyond the opening", "not in the article", "overlapping"],
)
def test_a_draft_has_the_words_to_keep(drafter, words, limit):
    text = draft(drafter, limit, keep=words).text
    assert all(word in text for word in words)
    assert count(text) <= limit
    assert fault(text, Form.for_limit(limit)) is None


def test_a_number_is_not_kept_by_a_longer_one():
    assert DraftConstraints(17, Form.HEADLINE, keep=("3人", "ｇ7")).missing("g7で13人") == ["3人"]


def test_a_request_that_cannot_fit_says_so(drafter):
    for wishes in (
        {"prefix": "あ" * 18},
        {"keep": ["青葉野電機", "スマートフォン", "蓄電池の新工場"]},
    ):
        assert draft(drafter, 17, **wishes)[:2] == (
            None,
            "No well-formed draft fits in 17 characters.",
        )


@pytest.mark.parametrize("limit", [17, 54])
def test_alternatives_fit_and_differ_from_the_text_and_each_other(drafter, limit):
    article = Article(SAMPLES[1]["title"], SAMPLES[1]["body"])
    present = next(drafter.draft([article], limit)).text
    texts = alternatives(drafter, article, DraftConstraints(limit, Form.for_limit(limit)), present)
    assert 3 <= len(texts) <= 5
    assert max(map(count, texts)) <= limit
    assert (
        max(Indel.normalized_similarity(*two) for two in combinations([present, *texts], 2)) < 0.8
    )


@pytest.mark.parametrize(
    ("text", "limit", "kept"),
    [
        ("青葉野電機、北瀬市に巨大な電池工場を新設へ", 17, "新設へ"),
        ("汐見市の会社員の男を窃盗の疑いで逮捕", 15, "窃盗の疑い"),
        (
            "汐見地裁は12日午後、北瀬市の住民らが求めていた新工場の建設差し止めを認めなかった。",
            32,
            "認めなかった",
        ),
    ],
)
def test_shortening_leaves_out_the_editors_words_and_adds_none(drafter, text, limit, kept):
    short = shortened(drafter, ARTICLE, DraftConstraints(limit, Form.for_limit(limit)), text)
    assert limit / 2 < count(short) <= limit
    assert kept in short
    rest = iter(text)
    assert all(char in rest for char in short if char not in "、がをのにではと。")


def test_a_text_with_nothing_to_leave_out_cannot_be_shortened(drafter):
    assert shortened(drafter, ARTICLE, DraftConstraints(5, Form.HEADLINE), "スマートフォン") is None


def test_the_command_line_takes_rule_prefix_and_words(tmp_path, capsys):
    path = write_lines(tmp_path / "a.jsonl", [ARTICLE._asdict() | {"id": 1}])
    wishes = ["--prefix", "北瀬市", "--keep", "800億円", "--keep", "工場"]
    assert main(["draft", "--limit", "13", "--rule", "width", *wishes, str(path)]) == 0
    [row] = parse_lines(capsys.readouterr().out)
    assert row["text"].startswith("北瀬市")
    assert "800億円" in row["text"]
    assert "工場" in row["text"]
    assert row["length"] == count(row["text"], Rule.WIDTH) <= 13


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["--prefix", "あ" * 15, "--keep", "蓄電池"], "need 18 characters, and the limit is 17"),
        (["--prefix", " "], "cannot start with a space"),
        (["--free", "--keep", "工場"], "cannot go with"),
    ],
)
def test_the_command_line_refuses_what_cannot_be_done(capsys, arguments, error):
    assert main(["draft", "--limit", "17", *arguments, "unread.jsonl"]) == 1
    assert error in capsys.readouterr().err
