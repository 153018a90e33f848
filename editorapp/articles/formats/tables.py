"""What CSV and workbooks share: a header somewhere near the top, and articles below it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from editorapp.articles.formats.columns import columns_of, field_of
from editorapp.articles.formats.rows import Record

ROWS_ABOVE_HEADER = 50
Cells = tuple[str, list[str]]
"""A row's place in the file, and its cells."""

_WHOLE = re.compile(r"\d+\.0")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d+")
_FAILED_FORMULA = re.compile(r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|SPILL!)")


def is_blank(cells: Sequence[str]) -> bool:
    return not any(cell and not cell.isspace() for cell in cells)


def header_among(rows: Sequence[Sequence[str]]) -> tuple[int, int] | None:
    """How many fields the likeliest header names, and which row it is."""
    best = None
    for index, cells in enumerate(rows):
        fields = {field_of(cell) for cell in cells} - {None}
        if "body" in fields and len(fields) > 1:
            return len(fields), index
        if "body" in fields and not best and all(len(cell) <= 40 for cell in cells):
            best = 1, index
    return best


def records_under(header: Cells, rows: Iterable[Cells], name: str) -> Iterator[Record]:
    path, (place, names) = Path(name), header
    try:
        columns = columns_of(names)
    except ValueError as error:
        raise Record(path, 0, {}, place).error(str(error)) from error
    heads = {field: names[index] for field, index in columns.items()}
    for place, cells in rows:
        fields = {field: cells[at] if at < len(cells) else "" for field, at in columns.items()}
        if fields["body"].strip("\ufeff") == heads["body"] and header_among([cells]):
            continue  # Files that were joined end to end repeat their header.
        record = Record(path, 0, fields, place)
        for field in ("id", "title", "body"):
            if _FAILED_FORMULA.fullmatch(value := fields.get(field, "")):
                raise record.error(f'"{field}" is the spreadsheet error {value}. Mend the cell.')
        if key := fields.pop("id", "").strip():
            fields["id"] = key[:-2] if _WHOLE.fullmatch(key) else key
        if _ROUNDED.fullmatch(key):
            raise record.error(
                f'the id "{key}" is a number that a spreadsheet has rounded. '
                "Format the column as text, and enter the ids again."
            )
        yield record
