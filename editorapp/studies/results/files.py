"""Reading timings from a CSV file, whichever tool wrote it."""

import re
import unicodedata
from collections import Counter
from math import isfinite
from pathlib import Path
from typing import Any

from editorapp.studies.results.analysis import observation
from editorapp.studies.statistics.comparison import (
    BLIND_RATINGS,
    MEASURES,
    RATINGS,
    TIME,
    Observation,
)
from editorapp.studies.tables import table_rows
from summarizer.jsonlines import Row
from summarizer.textfiles import read_text

_LABELS = ("editor", "article", "condition")
_NUMBERS = (TIME, "order", *MEASURES)
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
_NOT_EXCLUDED = (*_MISSING, "0", "false", "no")
_NOT_COUNTED = ("practice", "open", "skipped", "abandoned")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d*)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}(?:[. ]\d{3})+,\d+")


def read_timings(path: Path) -> tuple[list[Observation], Counter[str]]:
    """The edits that count, and how many rows were left out for which reason."""
    rows: list[Row] = []
    left_out: Counter[str] = Counter()
    for row in table_rows(read_text(path), path, (*_LABELS, TIME)):
        if reason := _exclusion(row):
            left_out[reason] += 1
        else:
            rows.append(row)
    cells = [_cell(row, name) for row in rows for name in _NUMBERS]
    has_points = any("." in cell.rpartition(",")[2] for cell in cells)
    has_commas = any("," in cell and not _GROUPED.fullmatch(cell) for cell in cells)
    mark = "," if has_commas and not has_points else "." if has_points else ""
    edits = []
    for row in rows:
        record: dict[str, Any] = {name: _label(row, name) for name in _LABELS}
        record |= {name: _number(row, name, mark) for name in _NUMBERS}
        if record[TIME]:
            edits.append((row, record | {"slot": row.fields.get("slot", "").removeprefix("'")}))
        else:
            left_out["no time"] += 1
    for name in ("order", "slot"):
        lacking = [row for row, record in edits if record[name] in (None, "")]
        if 0 < len(lacking) < len(edits):
            raise lacking[0].error(f'"{name}" is empty, but other rows have it. Fill it in.')
    for name in ("editor", "condition"):
        _check_spelling([row for row, _ in edits], name)
    counts_from_zero = any(record["order"] == 0 for _, record in edits)
    for _, record in edits if counts_from_zero else ():
        record["order"] += 1
    return [observation(record) for _, record in edits], left_out


def _check_spelling(rows: list[Row], name: str) -> None:
    """Taken as it stands, a slip would pass for one more editor or condition."""
    firsts: dict[str, Row] = {}
    for row in rows:
        first = firsts.setdefault(
            "".join(filter(str.isprintable, _cell(row, name))).rstrip("."), row
        )
        if first.fields[name] != row.fields[name]:
            raise row.error(
                f"the {name} is {row.fields[name]!r} here, and {first.fields[name]!r} on line "
                f"{first.line}. Spell it one way, or give the two clearly different names."
            )


def _exclusion(row: Row) -> str | None:
    if _cell(row, "excluded") not in _NOT_EXCLUDED:
        return f"excluded: {row.fields['excluded']}"
    marks = (_cell(row, name) for name in ("purpose", "state"))
    return next((mark for mark in marks if mark in _NOT_COUNTED), None)


def _cell(row: Row, name: str) -> str:
    return unicodedata.normalize("NFKC", row.fields.get(name, "")).lower()


def _label(row: Row, name: str) -> str:
    if not (label := str(row.fields.get(name, "")).removeprefix("'")):
        raise row.error(f'"{name}" is empty.')
    return label


def _number(row: Row, name: str, decimal_mark: str) -> float | None:
    """`decimal_mark` is the one that the file is seen to use, if any."""
    cell = _cell(row, name).removeprefix("'")
    if cell in _MISSING:
        return None
    shown = f'"{name}" is "{row.fields[name][:40]}"'
    if decimal_mark == ",":
        grouped = _GROUPED_BY_POINTS.fullmatch(cell)
        cell = (re.sub("[. ]", "", cell) if grouped else cell).replace(",", ".")
    elif _GROUPED.fullmatch(cell):
        if "," in cell and not decimal_mark:
            raise row.error(f"{shown}, where the comma could mean two things. Write 1234 or 1.234.")
        cell = re.sub("[, ]", "", cell)
    try:
        number = float(cell)
    except ValueError:
        raise row.error(f"{shown}. It must be a plain number, such as 12.5.") from None
    if not isfinite(number) or not 0 <= number < 1e12:
        raise row.error(f"{shown}. It must be 0 or more, and less than 10¹².")
    if name in (*RATINGS, *BLIND_RATINGS) and not 1 <= number <= 5:
        raise row.error(f"{shown}. A rating is from 1 to 5; leave a missing one empty.")
    return number
