import pytest

from summarizer.corpus import read_examples
from summarizer.errors import InputError
from summarizer.jsonlines import read_rows
from tests.files import write_lines

ROW = {"id": "1", "body": "髙﨑市でⅢ号機①が停止した。"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp932"])
def test_usual_encodings_give_the_same_rows(tmp_path, encoding):
    path = write_lines(tmp_path / "a.jsonl", ["", ROW, " \r"], encoding)
    assert [(row.line, row.fields) for row in read_rows(path)] == [(2, ROW)]


def test_a_line_separator_inside_a_string_does_not_end_the_row(tmp_path):
    [row] = read_rows(write_lines(tmp_path / "a.jsonl", [{"body": "一\u2028二"}]))
    assert row.text("body") == "一\u2028二"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"body": ', "not valid JSON"),
        ("[1]", "expected a JSON object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ('{"text": "あ"}', '"body" is missing'),
        ('{"body": 3}', '"body" must be a string'),
        ('{"body": "\\ud800"}', "surrogate"),
        ('{"body": "あ"}', 'neither "summaries" nor "summary"'),
        ('{"body": "\\u0000", "summary": "あ"}', "has no text"),
        ('{"body": "あ", "summaries": {"short": "あ"}}', "must map limits to texts"),
        ('{"body": "あ", "summary": "\\u200b"}', "only invisible"),
        ('{"body": "あ", "summaries": {"17": ""}}', "1 to 400 characters"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(tmp_path, line, cause):
    path = write_lines(tmp_path / "a.jsonl", [{"body": "あ", "summary": "あ"}, line])
    with pytest.raises(InputError, match=rf"a\.jsonl, line 2: .*{cause}"):
        read_examples(path)


def test_a_training_row_may_have_some_limits_or_one_summary(tmp_path):
    rows = [{"body": "あ", "summaries": {"17": "見出し"}}, {"body": "あ", "summary": "一。\n二。"}]
    examples = read_examples(write_lines(tmp_path / "a.jsonl", rows))
    assert [e.references for e in examples] == [
        (("見出し", "headline", 17),),
        (("一。二。", "sentences", None),),
    ]
