"""Any input gives articles or a clear error."""

import csv
import io
import json
import re
import zipfile

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from editorapp.articles.formats.reading import read
from summarizer.errors import InputError
from tests.formats.steps import SAMPLES, texts, workbook

FILES = [path.read_bytes() for path in sorted(SAMPLES.iterdir())]
_BOOK = zipfile.ZipFile(io.BytesIO(workbook([["id", "body", "embargo"], [1, "本文", 2.5]])))
PARTS = {name: _BOOK.read(name) for name in _BOOK.namelist() if not name.startswith("docProps")}
# Markup, values and bytes that mean something to some reader.
PIECES = sorted({p for file in FILES for p in re.findall(rb'<[^>]*>|"[^"\n]*"', file)})
PIECES += [b"\0", b"\xff", b"\r", b"\n", b",", b'"', b"[", b"{", b"&#0;", b"\\ud800", b"9" * 5000]
NAMES = "id uri type title body 本文 items bodies headlines value version status pubstatus embargo"
NAMES += " embargoed urgent urgency associations body_html issued_at"
WORDS = "composite text canceled https://jsonfeed.org <p>あ 2099-01-31 0001-01-01 \ud800 \0"

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(WORDS.split()),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(NAMES.split()), inner),
    max_leaves=8,
)
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(PIECES) | st.binary(max_size=3)),
    min_size=1,
    max_size=3,
)


def mutated(data, edits):
    tokens = re.findall(rb'<[^>]*>|"[^"\n]*"|[^<",\n]+|.', data, re.DOTALL)
    for position, removed, piece in edits:
        start = int(position * len(tokens))
        tokens[start : start + removed] = [piece]
    return b"".join(tokens)


def check(data):
    try:
        found = read(data, "file")
    except InputError as error:
        said = [str(error)]
        assert re.fullmatch(r"file[:,] .+\.", said[0], re.DOTALL)
    else:
        said = found.skipped
        assert len({item.key for item in found.items}) == len(found.items)
    assert all(sentence.encode() for sentence in said)


@seeded
@given(st.binary() | st.text().map(str.encode))
@example(b'{"\\ud800": 1}')
def test_any_bytes(data):
    check(data)


@settings(seeded, max_examples=500)
@given(st.sampled_from(FILES), edits)
def test_any_damage_to_a_sound_file(data, edits):
    check(mutated(data, edits))


@settings(seeded, max_examples=60)
@given(st.sampled_from(sorted(PARTS)), edits)
def test_any_damage_within_a_workbook(damaged, edits):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        for name, part in PARTS.items():
            book.writestr(name, mutated(part, edits) if name == damaged else part)
    check(file.getvalue())


@settings(seeded, max_examples=100)
@given(st.dictionaries(st.sampled_from(NAMES.split()), values, min_size=2))
def test_any_json_with_the_names_that_readers_look_for(fields):
    for document in (fields, [fields | {"body": "本文"}], fields | {"uri": "a", "body_text": "あ"}):
        check(json.dumps(document).encode())


@seeded
@given(
    st.text('あ髙① a,;|\t"\n<{', min_size=1).filter(str.strip),
    st.sampled_from(",;|\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp932"]),
)
def test_any_text_survives_any_table(body, delimiter, encoding):
    rows = [["id", "見出し", "本文"], ["a", "", body]]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert texts(file.getvalue().encode(encoding)) == [("a", "", body)]
