import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from summarizer.text.counting import Rule, count
from summarizer.text.facts import amounts, numbers
from summarizer.text.form import Form, fault, trails_off
from summarizer.text.words import fold, split
from tests.files import COUNTING_CASES


def texts(text):
    return [word.text for word in split(text)]


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("case", COUNTING_CASES, ids=lambda case: case["text"])
def test_counting(case, rule):
    assert count(case["text"], rule) == case[rule]


@pytest.mark.parametrize(
    "whole",
    [
        "7.4",
        "1,200人",
        "１，２００人",
        "1万5000円",
        "25日",
        "マイナス１・８％",
        "▲1・5％",
        "3―1",
        "二十八兆六千億円",
        "千二百万円",
        "三人",
        "Windows 11",
        "か\u3099ん",
        "葛\U000e0100飾",
    ],
)
def test_what_would_be_false_in_part_is_never_cut_inside_a_number_or_character(whole):
    words = texts(f"規模は{whole}と発表")
    assert "".join(words) == f"規模は{whole}と発表"
    assert any(whole[:-1] in word for word in words)
    if not whole.endswith(("ん", "飾")):
        assert whole in words


def test_full_width_text_matches_half_width_but_is_copied_as_written():
    wide, narrow = split("ＧＤＰは２５％増"), split("GDPは25%増")
    assert [word[1:] for word in wide] == [word[1:] for word in narrow]
    assert wide[0].text == "ＧＤＰ"


def test_spaces_survive_and_nul_does_not_end_the_text():
    assert texts("地震 発生\u3000津波\0なし") == [
        "地震",
        " ",
        "発生",
        "\u3000",
        "津波",
        "\u3000",
        "なし",
    ]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text(st.characters(codec="utf-8") | st.sampled_from("地震は12.、 \u3000a\n\u3099")))
def test_splitting_loses_nothing_but_space(text):
    def visible(value):
        return "".join(fold(value).split())

    assert visible("".join(texts(text))) == visible(text)
    assert all(word.text and word.key for word in split(text))


def test_numbers_are_compared_whole_and_at_any_width():
    assert numbers("１２００人とM7.4") == {"1200", "7.4"}
    assert amounts("前年比▲１・５％の二十八兆円、九州で3万人") == {"▲1・5", "二十八兆", "3万"}


@pytest.mark.parametrize(
    ("text", "form", "expected"),
    [
        ("運賃を値上げへ", Form.HEADLINE, None),
        ("運賃の", Form.HEADLINE, "hanging particle"),
        ("運賃値上げ、", Form.HEADLINE, "misplaced punctuation"),
        ("「運賃値上げ", Form.HEADLINE, "unbalanced brackets"),
        ("運賃を値上げする。", Form.SENTENCES, None),
        ("運賃を値上げする", Form.SENTENCES, "no full stop"),
        ("運賃を、。", Form.SENTENCES, "misplaced punctuation"),
        (" ", Form.SENTENCES, "empty"),
    ],
)
def test_faults_of_form(text, form, expected):
    assert fault(text, form) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("男が。", True),
        ("29歳だっ。", True),
        ("男を逮捕し。調べている。", True),
        ("男を逮捕。調べている。", False),
        ("死者は34人となった。", False),
    ],
)
def test_a_sentence_that_stops_short_is_noticed(text, expected):
    assert trails_off(split(text), Form.SENTENCES) is expected
