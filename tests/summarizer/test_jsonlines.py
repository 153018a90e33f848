from pathlib import Path

import pytest

from summarizer.corpus import read_examples
from summarizer.errors import InputError
from summarizer.jsonlines import read_rows
from summarizer.textfiles import decode
from tests.files import write_lines

ROW = {"id": "1", "body": "髙﨑市でⅢ号機①が停止した。"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp932"])
def test_usual_encodings_give_the_same_rows(tmp_path, encoding):
    path = write_lines(tmp_path / "a.jsonl", ["", ROW, " \r"], encoding)
    assert [(row.line, row.fields) for row in read_rows(path)] == [(2, ROW)]


def test_a_line_separator_inside_a_string_does_not_end_the_row(tmp_path):
    [row] = read_rows(write_lines(tmp_path / "a.jsonl", [{"body": "一\u2028二"}]))
    assert row.text("body") == "一\u2028二"


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-16-le"])
@pytest.mark.parametrize("text", ["地震です", "ニュース", "東京地方裁判所、判決", "ｶﾞｽと電気"])
def test_a_few_words_are_enough_to_tell_the_encoding(text, encoding):
    assert decode(f"{text}\n".encode(encoding), Path("a")) == f"{text}\n"


def test_bytes_that_read_well_in_two_encodings_are_refused():
    with pytest.raises(InputError, match="could be CP932 or EUC-JP"):
        decode("ﾆｭｰｽ".encode("cp932"), Path("a"))


@pytest.mark.parametrize(
    "second",
    [
        '{"body": "地震があった"}'.encode()[:-3] + b'"}',
        '{"body": "地震があった"}'.encode("euc_jp")[:-3] + b'"}',
        "あ".encode() + "地震があったそうです".encode("cp932"),
        '{"body": "It’s Müller"}'.encode("cp1252"),
        ("今天上午、北京发生地震。" * 9).encode("gb2312"),
    ],
)
def test_other_encodings_and_damage_are_refused_not_misread(tmp_path, second):
    path = tmp_path / "a.jsonl"
    path.write_bytes(b"{}\n" + second)
    with pytest.raises(InputError, match=r"a\.jsonl, line 2: .*Save it as UTF-8"):
        list(read_rows(path))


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
