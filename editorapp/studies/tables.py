"""Reading CSV as spreadsheets and other tools write it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from summarizer.errors import InputError
from summarizer.jsonlines import Row

_DELIMITERS = ",\t;"
_ROWS_ABOVE_HEADER = 20

csv.field_size_limit(2**31 - 1)


def table_rows(text: str, path: Path, required: Collection[str]) -> Iterator[Row]:
    """The rows below the header, by column names in lower case. Empty cells are left out."""
    text = text.replace("\ufeff", "")
    delimiter, header_line, names = _header(text, path, required)
    for line, cells in _records(text, path, delimiter):
        if line <= header_line or not any(cells) or _names(cells) == names:
            continue
        row = Row(path, line, {})
        if any(cells[len(names) :]):
            raise row.error(
                f"there are {len(cells)} cells under {len(names)} column names. "
                f"Put quotation marks around a cell that has {delimiter!r} in it."
            )
        for name, cell in zip(names, cells, strict=False):
            if name and cell and row.fields.setdefault(name, cell) != cell:
                raise row.error(f'two columns are called "{name}". Rename one.')
        yield row


def _header(text: str, path: Path, required: Collection[str]) -> tuple[str, int, list[str]]:
    candidates = [
        (delimiter, line, _names(cells))
        for delimiter in _DELIMITERS
        for line, cells in islice(_records(text, path, delimiter, False), _ROWS_ABOVE_HEADER)
    ]
    best = max(candidates, key=lambda c: len(set(required) & set(c[2])), default=(",", 0, []))
    if missing := [name for name in required if name not in best[2]]:
        raise InputError(
            f"{path}: there is no column called {', '.join(missing)}. "
            f"The file must be CSV, with a row that names {', '.join(required)}."
        )
    return best


def _records(
    text: str, path: Path, delimiter: str, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            yield start, [cell.strip() for cell in cells]
            start = reader.line_num + 1
    except csv.Error as error:
        raise Row(path, start, {}).error(f"a quotation mark is out of place ({error}).") from error


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", cell)).lower() for cell in cells]
