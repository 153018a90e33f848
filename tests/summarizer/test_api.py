"""`from summarizer import …`, and the command `check`."""

import subprocess
import sys

import pytest

from summarizer import Article, InputError, check, draft, evaluate
from summarizer.__main__ import main
from tests.files import ROOT, SAMPLES, parse_lines, write_lines
from tests.verifier.tiny import Suspicious

QUAKE = Article("汐見市で地震", "汐見市で12日朝に地震があり、3人がけがをした。")


def test_each_article_gets_a_draft_or_a_reason():
    made, failed = draft([QUAKE, Article("", "A quake.")], 17, keep="3人")
    assert ("3人" in made.text, len(made.text) <= 17, made.error) == (True, True, "")
    assert failed == (None, "The article does not begin with Japanese text.")


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"limit": 0}, "from 1 to 400"),
        ({"rule": "bytes"}, "one of characters, width, vertical"),
        ({"prefix": "あ" * 18}, "need 18 characters"),
        ({"prefix": "地震\n汐見"}, "line breaks"),
        ({"keep": [" "]}, "is empty"),
        ({"model": "nowhere"}, "not a folder"),
        ({"articles": QUAKE}, "a list of Article"),
    ],
)
def test_a_request_that_no_draft_could_meet_is_refused(arguments, error):
    with pytest.raises(InputError, match=error):
        draft(**{"articles": [QUAKE], "limit": 17} | arguments)


def test_the_rules_and_the_verifier_warn_in_the_order_of_the_text():
    assert [found[:2] for found in check(QUAKE, "死亡は5人")] == [("number", (3, 5))]
    both = check(QUAKE, "死亡は5人", verifier=Suspicious("死亡"))
    assert [found.kind for found in both] == ["meaning", "number"]
    english = Article("", "A quake hit the city.")
    assert check(QUAKE, None, verifier=Suspicious("死亡")) == []
    with pytest.raises(InputError, match="an Article"):
        check("本文", "要約")
    assert check(english, "A quake", verifier=Suspicious("quake")) == []


def test_evaluate_scores_a_missing_draft_as_empty():
    scores = evaluate([QUAKE] * 2, ["汐見市で地震"] * 2, ["汐見市で地震", None], limit=17)
    assert (scores["rougeL_f"], scores["over"]) == (50, 0)
    with pytest.raises(InputError, match="as many"):
        evaluate([QUAKE], [], [])
    with pytest.raises(InputError, match="at least 1"):
        evaluate([QUAKE], ["地震"], ["地震"], limit=0)


def test_checking_needs_no_torch():
    script = "import sys, summarizer as s\n"
    script += "s.check(s.Article('', '雨'), '雨'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b"False"


def test_the_command_prints_each_texts_warnings_in_order(tmp_path, capsys):
    articles = write_lines(tmp_path / "articles", [QUAKE._asdict() | {"id": 1}, SAMPLES[0]])
    rows = [{"id": 1, "text": "5人けが"}, {"id": SAMPLES[0]["id"], "text": None}]
    texts = write_lines(tmp_path / "texts", [*rows, {"id": "1", "text": "3人けが"}])
    assert main(["check", str(articles), str(texts)]) == 0
    assert parse_lines(capsys.readouterr().out) == [
        rows[0] | {"warnings": [{"kind": "number", "start": 0, "end": 2}]},
        rows[1] | {"warnings": []},
        {"id": "1", "text": "3人けが", "warnings": []},
    ]


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ([{"id": 1, "text": "雨"}, {"id": 2, "text": "雨"}], 'line 2: the id "2" is missing'),
        ([{"id": 1}], '"text" is missing'),
        ([], "no rows"),
    ],
)
def test_the_command_refuses_a_bad_file_whole(tmp_path, capsys, rows, error):
    articles = write_lines(tmp_path / "articles", [QUAKE._asdict() | {"id": 1}])
    assert main(["check", str(articles), str(write_lines(tmp_path / "texts", rows))]) == 1
    printed = capsys.readouterr()
    assert (printed.out, error in printed.err) == ("", True)
