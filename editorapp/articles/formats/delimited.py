"""CSV and its kin."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from editorapp.articles.formats.columns import field_of
from editorapp.articles.formats.limits import MAX_ROW_LENGTH
from editorapp.articles.formats.reading import Reading
from editorapp.articles.formats.rows import items_in
from editorapp.articles.formats.tables import (
    ROWS_ABOVE_HEADER,
    Cells,
    header_among,
    is_blank,
    records_under,
)
from summarizer.errors import InputError

_DELIMITERS = ",\t;|"
_HEAD = 2**16
_HINT = re.compile(r'"?sep=(.)"?\s*?\n', re.IGNORECASE)
_PUNCTUATION = re.compile(r"[,;] |(?<=\d),(?=\d{3}(?!\d))")

csv.field_size_limit(2**31 - 1)


def read_delimited(text: TextIO, name: str) -> Reading | None:
    """`None` if no row is a header."""
    head = text.read(_HEAD).lstrip("\ufeff")
    hint = _HINT.match(head)
    delimiters = hint[1] if hint and hint[1] != '"' else _DELIMITERS
    tops = {delimiter: _top(head, delimiter) for delimiter in delimiters}
    headers = {d: found for d, top in tops.items() if (found := header_among(top))}
    text.seek(0)
    if not headers:
        return None
    delimiter = max(headers, key=lambda d: (headers[d][0], len(tops[d][headers[d][1]])))
    above = headers[delimiter][1]
    names = tops[delimiter][above]
    if len(names) == 1 and above > bool(hint):
        raise InputError(
            f'{name}: "{names[0]}" alone on a line could be a column name or a part of the text. '
            "Remove either that line, or those above it."
        )
    is_padded = any(cell.startswith(" ") for cell in names)
    rows = _rows(text, name, delimiter, above, is_padded)
    header = next(rows)
    skipped: list[str] = []
    records = records_under(header, _aligned(rows, header[1], name, delimiter), name)
    return Reading("TSV" if delimiter == "\t" else "CSV", items_in(records, name, skipped), skipped)


def looks_like_table(text: str) -> bool:
    """Though it has no header, or one with a stray quotation mark or an unusual separator."""
    head = text[:_HEAD]
    lines = head.split("\n")[:ROWS_ABOVE_HEADER]
    if _HINT.match(head) or any(map(_is_only_names, lines)):
        return True
    return any(_is_table(h, d) for h in (head, head.replace('"', "")) for d in _DELIMITERS)


def _is_only_names(line: str) -> bool:
    fields = {field_of(word) for word in re.findall(r"\w+", line)}
    return len(fields) > 1 and "body" in fields and None not in fields


def _top(head: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(head), delimiter=delimiter)
    return list(islice((cells for cells in rows if not is_blank(cells)), ROWS_ABOVE_HEADER + 1))


def _is_table(head: str, delimiter: str) -> bool:
    rows = [cells for cells in _top(head, delimiter) if len(cells) > 1]
    if any(field_of(cell) in ("id", "title") for cells in rows for cell in cells):
        return True
    rows = _top(_PUNCTUATION.sub(" ", head), delimiter)
    widths = [width for cells in rows if (width := sum(bool(c.strip()) for c in cells)) > 1]
    return len(widths) * 2 >= len(rows) and (len(widths) > 1 or max(widths, default=0) > 2)


def _rows(text: TextIO, name: str, delimiter: str, above: int, is_padded: bool) -> Iterator[Cells]:
    """From the header on, without empty rows."""
    line, row, length = 1, 1, 0

    def place() -> str:
        return f"row {row}" if row == line else f"row {row} (line {line})"

    def lines() -> Iterator[str]:
        nonlocal length
        part = text.readline(MAX_ROW_LENGTH + 1).lstrip("\ufeff")
        while part:
            if (length := length + len(part)) > MAX_ROW_LENGTH:
                raise InputError(
                    f"{name}, {place()}: the row is over the limit of {MAX_ROW_LENGTH:,} "
                    "characters. Is a closing quotation mark missing?"
                )
            if part != "\x1a":  # Old Windows programs end a file with it.
                yield part
            part = text.readline(MAX_ROW_LENGTH + 1)

    source, passed = lines(), 0
    for is_strict in (False, True):  # A title above the header may have any quotation marks.
        reader = csv.reader(
            source, delimiter=delimiter, skipinitialspace=is_padded and is_strict, strict=is_strict
        )
        start = line
        try:
            for cells in reader:
                if not is_blank(cells) and (passed := passed + 1) > above:
                    yield place(), cells
                line, row, length = start + reader.line_num, row + 1, 0
                if passed > above and not is_strict:
                    break
        except csv.Error as error:
            raise InputError(
                f"{name}, {place()}: a quotation mark is out of place or not closed ({error}). "
                "Put quotation marks around the cell, and double those in it."
            ) from error


def _aligned(rows: Iterator[Cells], names: list[str], name: str, delimiter: str) -> Iterator[Cells]:
    """Refuses the rows that an unquoted separator or line break has cut in the wrong place."""
    named = max(index for index, cell in enumerate(names, 1) if cell.strip())
    for place, cells in rows:
        is_split = len(cells) > len(names) and not is_blank(cells[named:])
        if is_split or len(cells) == 1 < named:
            raise InputError(
                f"{name}, {place}: there are {named} column names, but {len(cells)} cell(s). "
                f"Put quotation marks around a cell that has {delimiter!r} or a line break in it."
            )
        yield place, cells
