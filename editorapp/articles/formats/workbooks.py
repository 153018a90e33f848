"""Excel workbooks. Each visible sheet with a header is a table."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from editorapp.articles.formats.columns import NO_BODY
from editorapp.articles.formats.limits import MAX_XML_NODES, check_count, check_size
from editorapp.articles.formats.reading import Reading
from editorapp.articles.formats.rows import Record, items_in
from editorapp.articles.formats.sendings import quoted
from editorapp.articles.formats.tables import (
    ROWS_ABOVE_HEADER,
    Cells,
    header_among,
    is_blank,
    records_under,
)
from summarizer.errors import InputError

_MAX_CELLS, _MAX_PARTS = 10_000_000, 5_000
_MAX_OTHER_ELEMENTS = 300_000  # Styles and the like, each of which becomes a large object.
_ESCAPED = re.compile("_x(00[01][0-9A-Fa-f])_")

warnings.filterwarnings("ignore", module=r"openpyxl\.")  # About what it would lose on saving.


def read_workbook(data: bytes, name: str) -> Reading:
    skipped: list[str] = []
    try:
        records = list(_records(_unzipped(data, name), name, skipped))
    except InputError:
        raise
    except Exception as error:  # zipfile and openpyxl raise a dozen kinds for a damaged file.
        raise InputError(
            f"{name}: the workbook is damaged ({type(error).__name__}). Save it again from Excel."
        ) from error
    return Reading("XLSX", items_in(records, name, skipped), skipped)


def _unzipped(data: bytes, name: str) -> io.BytesIO:
    """A copy without compression or pictures, measured as it is made: a zip's sizes may lie."""
    check_count(data.count(b"PK\1\2"), name, _MAX_PARTS, "files in the zip")
    copy, elements, others = io.BytesIO(), 0, 0
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        if "xl/workbook.xml" not in source.namelist():
            raise InputError(
                f"{name}: this is a zip file or an office document, but not an XLSX workbook. "
                "Unpack it, or save it as XLSX, CSV or plain text."
            )
        parts = {p.filename: p for p in source.infolist() if p.filename.endswith((".xml", ".rels"))}
        check_size(sum(p.file_size for p in parts.values()), name, what="the unzipped workbook")
        for path, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile  # The other methods expand with no bound.
            holds_cells = re.search("worksheets/|sharedStrings|calcChain", path, re.IGNORECASE)
            with source.open(part) as packed, target.open(path, "w") as unpacked:
                while chunk := packed.read(2**20):
                    opened = chunk.count(b"<") - chunk.count(b"</")
                    elements, others = elements + opened, others + (0 if holds_cells else opened)
                    check_count(elements, name, MAX_XML_NODES, "XML elements")
                    check_count(others, name, _MAX_OTHER_ELEMENTS, "styles and settings")
                    unpacked.write(chunk)
    return copy


def _records(file: io.BytesIO, name: str, skipped: list[str]) -> Iterator[Record]:
    import openpyxl

    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    seen, has_table = 0, False

    def rows_of(sheet: Any) -> Iterator[Cells]:
        nonlocal seen
        sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
        for number, row in enumerate(sheet.iter_rows(), 1):
            seen += len(row) + 1
            check_count(seen, name, _MAX_CELLS, "cells")
            if not is_blank(cells := [_shown(cell) for cell in row]):
                yield f"sheet {quoted(sheet.title)}, row {number}", cells

    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            skipped.append(f"Skipped the sheet {quoted(sheet.title)}: it is hidden.")
            continue
        rows = rows_of(sheet)
        top = list(islice(rows, ROWS_ABOVE_HEADER + 1))
        if header := header_among([cells for _, cells in top]):
            has_table = True
            yield from records_under(top[header[1]], chain(top[header[1] + 1 :], rows), name)
        elif top:
            skipped.append(f"Skipped the sheet {quoted(sheet.title)}: it has no column of text.")
    if not has_table:
        raise InputError(f"{name}: no visible sheet has a column of text. {NO_BODY}")


def _shown(cell: Any) -> str:
    """As Excel would write it to CSV."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        if "_x00" in value:
            value = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
        return str(value).replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        is_date = value.time() == time() and "h" not in cell.number_format.lower()
        return (value.date() if is_date else value).isoformat()
    if isinstance(value, int | float) and abs(value) >= 1e15:
        return f"{value:E}"  # Excel has kept only 15 digits.
    if isinstance(value, int | float) and value == int(value):
        digits = cell.number_format
        return str(int(value)).zfill(len(digits) if set(digits) == {"0"} else 0)
    return str(value)
