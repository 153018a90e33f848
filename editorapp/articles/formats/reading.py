"""From a file's bytes to its items, whatever the format."""

import re
from pathlib import Path

from editorapp.articles.formats.delimited import read_delimited
from editorapp.articles.formats.json_files import read_json
from editorapp.articles.formats.limits import MAX_XML_BYTES, check_size
from editorapp.articles.formats.plain import read_plain
from editorapp.articles.formats.workbooks import read_workbook
from editorapp.articles.formats.xml_files import read_xml
from editorapp.articles.incoming import ParseResult
from summarizer.errors import InputError
from summarizer.textfiles import open_text

_HEAD_LENGTH = 2**18
_UNSUPPORTED_FILES: dict[bytes | tuple[bytes, ...], str] = {
    b"%PDF-": "a PDF. Save its text as a text file",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file. Save it as CSV or unencrypted XLSX",
    b"{\\rtf": "an RTF document. Save it as plain text",
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"Rar!\x1a"): (
        "a compressed file. Unpack it first"
    ),
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "a picture, with no text to read",
}
_XML = re.compile(r"<[?!A-Za-z_]")
# Not every bracket: a story may well open with [東京 26日] or <速報>.
_JSON = re.compile(r"""\{|\[\s*+(?:[\[\]{"']|\Z|(?:[-\d.]++|null|true|false)\s*+(?:,|\]?\s*\Z))""")


def read(data: bytes, name: str, encoding: str | None = None) -> ParseResult:
    """Parse and check a whole file, or raise `InputError` with the place and the cause.

    `name` is for messages alone. `encoding` is the charset of an HTTP header, if there was one.
    """
    check_size(len(data), name)
    for signature, what in _UNSUPPORTED_FILES.items():
        if data.startswith(signature):
            raise InputError(f"{name}: this is {what}.")
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        return read_workbook(data, name)
    text = open_text(data, Path(name), encoding)
    head = text.read(_HEAD_LENGTH).replace("\ufeff", "").lstrip()
    text.seek(0)
    if _XML.match(head):
        check_size(len(data), name, MAX_XML_BYTES, "the XML")
        return read_xml(text.read(), name)
    if _JSON.match(head):
        return read_json(text, name)
    return read_delimited(text, name) or read_plain(text, name)
