"""What CSV and workbooks share: a header somewhere near the top, and articles below it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from editorapp.articles.formats.columns import field_of, find_columns
from editorapp.articles.formats.rows import Record
from summarizer.errors import InputError

MAX_ROWS_ABOVE_HEADER = 50
_MAX_NAME_LENGTH = 40
_WHOLE = re.compile(r"\d+\.0")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d+")
_FAILED_FORMULA = re.compile(r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|SPILL!)")


class TableRow(NamedTuple):
    place: str
    cells: list[str]


def is_blank(cells: Sequence[str]) -> bool:
    return not any(cell and not cell.isspace() for cell in cells)


def count_fields(cells: Sequence[str]) -> int:
    """Return how many fields the row names, or 0 if it could not be a header."""
    fields = {field_of(cell) for cell in cells} - {None}
    is_prose = len(fields) == 1 and any(len(cell) > _MAX_NAME_LENGTH for cell in cells)
    return len(fields) if "body" in fields and not is_prose else 0


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """Return the index of the first row that names several fields, or else only the body."""
    counts = [count_fields(cells) for cells in rows]
    for index, count in enumerate(counts):
        if count > 1:
            return index
    return counts.index(1) if 1 in counts else None


def to_records(header: TableRow, rows: Iterable[TableRow], name: str) -> Iterator[Record]:
    path = Path(name)
    try:
        columns = find_columns(header.cells)
    except ValueError as error:
        raise InputError(f"{path}, {header.place}: {error}") from error
    for place, cells in rows:
        fields = {field: cells[at] if at < len(cells) else "" for field, at in columns.items()}
        if fields["body"].strip("\ufeff") == header.cells[columns["body"]] and count_fields(cells):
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
