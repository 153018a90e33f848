"""The word list and a slot's width, in drafts and in the checks."""

import json

import pytest

from summarizer.__main__ import main
from summarizer.backends.server.backend import ServerBackend
from summarizer.checks.checker import Checker
from summarizer.checks.wordlist import WordList
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import alternatives, shortened
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form
from summarizer.text.house_style import HouseStyle, Width
from summarizer.text.language import Language
from tests.files import write_lines
from tests.verifier.tiny import Suspicious

WORDS = (
    ("子ども", "子供"),
    ("W杯", "ワールドカップ"),
    ("米大リーグ", "大リーグ"),
    ("京の都", "京都"),
    ("沢", "澤"),
    ("わが国", "日本"),
    ("アップル", "Apple"),
    ("ひと晩", "一晩"),
    ("ひと晩じゅう", "一晩中"),
)
STYLE = HouseStyle(WORDS, Width.HALF)
CUP = Article(
    "汐見市でワールドカップ開幕、子供１２００人が行進",
    "汐見市で１２日、ワールドカップが開幕した。開会式では子供１２００人が行進した。",
)


@pytest.mark.parametrize(
    ("text", "styled"),
    [
        ("子供１，２００人、ＡＩで１．５倍！", "子ども1,200人、AIで1.5倍！"),
        ("大リーグと米大リーグ", "米大リーグと米大リーグ"),
        ("東京都と京都", "東京都と京の都"),
        ("澤選手がApple StoreでApple製品", "澤選手がApple Storeでアップル製品"),
        ("日本海と日本", "日本海とわが国"),
        ("一晩中の雨", "ひと晩じゅうの雨"),
    ],
)
def test_only_whole_words_outside_names_are_replaced_and_only_once(text, styled):
    assert STYLE.apply(text) == STYLE.apply(styled) == styled
    assert STYLE.corrections(styled) == []


def test_full_width_holds_for_house_spellings_but_not_where_there_is_no_such_form():
    style = HouseStyle(WORDS, Width.FULL)
    assert style.apply("ワールドカップ1.5倍のcafé") == "Ｗ杯１．５倍のcafé"
    assert style.corrections("Ｗ杯") == []


def test_english_keeps_its_capitals_names_and_one_full_stop():
    style = HouseStyle((("harbour", "harbor"), ("U.S.", "US")), language=Language.ENGLISH)
    text = "Harbor staff told us of a harbor like Pearl Harbor in the US."
    assert style.apply(text) == "Harbour staff told us of a harbour like Pearl Harbor in the U.S."


def test_the_editors_own_words_stay_as_typed():
    assert STYLE.apply("子供１人と子供２人", prefix="子供１") == "子供１人と子ども2人"
    assert STYLE.apply("子供13人と3人", keep=["子供", "３人"]) == "子供13人と３人"


def test_a_shorter_spelling_frees_room_and_the_verifier_reads_the_articles_own(starter):
    verifier = Suspicious("W杯", "子ども")
    [found] = Drafter(starter, verifier).draft([CUP], 17, rule=Rule.WIDTH, style=STYLE)
    assert found.text == "汐見市でW杯開幕、子ども1200人行進"
    assert found.assessment.wrong < 0.5


@pytest.mark.parametrize("limit", [10.5, 13.5, 17])
def test_a_longer_spelling_is_whole_and_within_the_limit(starter, limit):
    style = HouseStyle((("オープニング", "開幕"),), Width.FULL)
    [found] = Drafter(starter).draft([CUP], limit, rule=Rule.WIDTH, style=style)
    assert count(found.text, Rule.WIDTH) <= limit
    assert not style.corrections(found.text)
    assert ("オープ" in found.text) == ("オープニング" in found.text)


def test_help_is_in_house_style(starter):
    drafter, slot = Drafter(starter), DraftConstraints(14, Form.HEADLINE, style=STYLE)
    texts = [*alternatives(drafter, CUP, slot, ""), shortened(drafter, CUP, slot, CUP.title)]
    assert all(len(text) <= 14 and not STYLE.corrections(text) for text in texts)
    assert shortened(drafter, CUP, slot, "汐見市でワールドカップが開幕へ") == "汐見市でW杯が開幕へ"
    [finished] = drafter.draft([CUP], 17, prefix="子供１２００人", style=STYLE)
    assert finished.text.startswith("子供１２００人")
    [kept] = drafter.draft([CUP], 17, keep=["ワールドカップ"], style=STYLE)
    assert "ワールドカップ" in kept.text


def test_a_servers_text_is_measured_in_house_style(model_server):
    model_server.script("開幕で子供が行進", "ワールドカップ開幕")  # 9 and 4 in house style.
    drafter = Drafter(ServerBackend.load(model_server.files(), "key"))
    assert next(drafter.draft([CUP], 8, style=STYLE)).text == "W杯開幕"


def test_a_house_spelling_is_no_invented_number_and_other_warnings_keep_their_place():
    checker = Checker(Article("", "東京五輪の会場で3人がけがをした。"))
    words, text = WordList([], [["東京2020", "東京五輪"]]), "東京2020の会場で5人けが"
    assert [text[slice(*f.span)] for f in checker.check(text, words).findings] == ["5人"]


def test_the_command_line_takes_a_half_limit_only_by_width(tmp_path, capsys):
    path = write_lines(tmp_path / "cup.jsonl", [{"id": "a", **CUP._asdict()}])
    assert main(["draft", "--limit", "13.5", "--rule", "width", str(path)]) == 0
    assert json.loads(capsys.readouterr().out)["length"] <= 13.5
    assert main(["draft", "--limit", "13.5", str(path)]) != 0
    assert "With the rule width" in capsys.readouterr().err
