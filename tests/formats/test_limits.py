import io
import tracemalloc
import zipfile

import pytest

from editorapp.articles.files import read_file
from editorapp.articles.formats.limits import MAX_FILE_BYTES
from summarizer.errors import InputError
from summarizer.textfiles import open_text
from tests.formats.steps import only, reading, refusal, workbook

SHEET = "xl/worksheets/sheet1.xml"
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.fixture
def peak_memory():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


def repacked(change, part=SHEET, stated_size=None):
    source = zipfile.ZipFile(io.BytesIO(workbook([["body"], ["news"]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in source.namelist():
            copy.writestr(name, change(source.read(name)) if name == part else source.read(name))
        if stated_size:
            copy.getinfo(part).file_size = stated_size
    return file.getvalue()


def test_a_file_that_is_too_large_is_refused_unread(tmp_path, peak_memory):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 256 MB"):
        read_file(path)
    assert peak_memory() < 2**20


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: "あ" * 1_000_000, "100,000 characters"),
        (lambda: 'id,body\n1,"' + ("a" * 999 + "\n") * 4001, "4,000,000 characters"),
        (lambda: "[" * 100_000, "100 levels"),
        (lambda: '{"body": "あ", "x": ' + "[" * 100 + "]" * 100 + "}", "100 levels"),
        (lambda: "[" + "{}," * 2_500_000 + "{}]", "5,000,000"),
        (lambda: "<rss>" + "<a>" * 100, "100 levels"),
        (lambda: {"uri": "a", "body_html": "<b>" * 500 + "</i>" * 900_000}, "500 levels"),
        (lambda: "<rss>" + "<a/>" * 3_000_000, "3,000,000"),
        (lambda: b"<rss>" + b" " * 2**26, "64 MB"),
        (lambda: f'<rss xmlns="{"a" * 501}"/>', "500 characters"),
        (lambda: "<!DOCTYPE rss [" + '<!ATTLIST a b CDATA "c">' * 201 + "]><rss/>", "200"),
        (lambda: f'<!DOCTYPE rss [<!ENTITY e0 "a">{LAUGHS}]><rss>&e9;</rss>', "2 characters"),
        (lambda: repacked(bytes, stated_size=2**30), "256 MB"),
        (lambda: repacked(lambda xml: xml + b"<c/>" * 3_000_000), "3,000,000"),
        (lambda: repacked(lambda xml: xml + b"<xf/>" * 300_000, "xl/styles.xml"), "300,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_limit(make, limit):
    message = refusal(make())
    assert "limit" in message
    assert limit in message


def test_a_workbooks_row_numbers_are_bounded(monkeypatch):
    monkeypatch.setattr("editorapp.articles.formats.workbooks._MAX_CELLS", 1000)
    far = repacked(lambda xml: xml.replace(b'<row r="2"', b'<row r="999999999999"'))
    assert "more cells than the limit" in refusal(far)


def test_a_zip_that_understates_its_size_is_not_expanded():
    data = repacked(lambda xml: xml + b" " * 2**25, "xl/styles.xml", stated_size=100)
    tracemalloc.start()
    message, (_, peak) = refusal(data), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "damaged" in message
    assert peak < 2**23


def test_entities_in_a_workbook_are_refused():
    doctype = f'<!DOCTYPE worksheet [<!ENTITY e0 "a">{LAUGHS}]>'.encode()
    assert "damaged" in refusal(repacked(lambda xml: doctype + xml.replace(b"news", b"&e9;")))


def test_a_workbook_that_misstates_its_size_loses_no_rows():
    assert only(repacked(lambda xml: xml.replace(b"A1:A2", b"A1:A1"))).body == "news"


def test_nothing_that_xml_points_to_is_read(tmp_path):
    (dtd := tmp_path / "own.dtd").write_text('<!ENTITY own "a">')
    entry = "<entry><content>&own;</content></entry>"
    assert "refused" in refusal(f'<!DOCTYPE entry [<!ENTITY own SYSTEM "{dtd.as_uri()}">]>{entry}')
    assert "unknown" in refusal(f'<!DOCTYPE entry SYSTEM "{dtd.as_uri()}">{entry}')
    assert only(f'<!DOCTYPE entry [<!ENTITY own "&#x9AD9;">]>{entry}').body == "髙"


@pytest.mark.parametrize(("top", "row"), [("", '{{"id": {}, "body": "{}"}}'), ("id,body", "{},{}")])
def test_rows_are_read_without_a_second_copy_of_the_file(top, row, monkeypatch):
    def open_and_reset_peak(*arguments):
        text = open_text(*arguments)  # It decodes the whole file once, and lets go of it.
        tracemalloc.reset_peak()
        return text

    monkeypatch.setattr("editorapp.articles.formats.reading.open_text", open_and_reset_peak)
    rows = (row.format(number, "あ" * 5000) for number in range(1000))
    data = "\n".join([top, *rows]).encode()
    tracemalloc.start()
    found, (_, peak) = reading(data), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(found.items) == 1000
    assert peak < len(data)
