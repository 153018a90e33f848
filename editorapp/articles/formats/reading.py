"""From a file's bytes to its items, whatever the format."""

import codecs
import re
from dataclasses import dataclass, field
from pathlib import Path

from editorapp.articles.formats.limits import MAX_FILE_BYTES, MAX_XML_BYTES, check_size
from editorapp.articles.incoming import Item
from summarizer.errors import InputError
from summarizer.textfiles import open_text

__all__ = ["MAX_FILE_BYTES", "Reading", "read"]

_HEAD = 2**18
_OTHER_FILES: dict[bytes | tuple[bytes, ...], str] = {
    b"%PDF-": "a PDF. Save its text as a text file",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file. Save it as CSV or unencrypted XLSX",
    b"{\\rtf": "an RTF document. Save it as plain text",
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"Rar!\x1a"): (
        "a compressed file. Unpack it first"
    ),
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "a picture, with no text to read",
}
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]{1,40})["']""")
_XML = re.compile(r"<[?!A-Za-z_]")
# Not every bracket: a story may well open with [東京 26日] or <速報>.
_JSON = re.compile(r"""\{|\[\s*+(?:[\[\]{"']|\Z|(?:[-\d.]++|null|true|false)\s*+(?:,|\]?\s*\Z))""")


@dataclass(frozen=True)
class Reading:
    format: str
    """Its usual name, such as `CSV` or `NewsML-G2`."""
    items: list[Item]
    """With distinct keys."""
    skipped: list[str] = field(default_factory=list)
    """A sentence for each thing left out, which says where it is and why."""


def read(data: bytes, name: str) -> Reading:
    """Checks all of it, and raises `InputError` with the place and the cause.

    `name` is for messages alone. A wire file may have nothing but skipped items.
    """
    check_size(len(data), name)
    for signature, what in _OTHER_FILES.items():
        if data.startswith(signature):
            raise InputError(f"{name}: this is {what}.")
    # Each reader is imported when it is needed, which keeps commands and the web process light.
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        from editorapp.articles.formats.workbooks import read_workbook

        return read_workbook(data, name)
    text = open_text(data, Path(name), declared=_declared_encoding(data))
    head = text.read(_HEAD).replace("\ufeff", "").lstrip()
    text.seek(0)
    if _XML.match(head):
        from editorapp.articles.formats.xml_files import read_xml

        check_size(len(data), name, MAX_XML_BYTES, "the XML")
        return read_xml(text.read(), name)
    if _JSON.match(head):
        from editorapp.articles.formats.json_files import read_json

        return read_json(text, name)
    from editorapp.articles.formats.delimited import read_delimited
    from editorapp.articles.formats.plain import read_plain

    return read_delimited(text, name) or read_plain(text, name)


def _declared_encoding(data: bytes) -> str:
    found = _DECLARATION.match(data[:200])
    label = found[1].decode().lower() if found else ""
    if re.search("s(hift)?.?jis|31j|932", label):
        return "cp932"  # Files that say Shift_JIS hold Windows' additions to it.
    if re.match("(iso|latin|windows|cp|euc|gb|big5|koi8)", label):
        try:
            encoding = codecs.lookup(label).name
        except LookupError:
            return ""
        return "cp1252" if encoding == "iso8859-1" else encoding
    return ""
