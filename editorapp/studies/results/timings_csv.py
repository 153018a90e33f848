"""Reading timings from a CSV file, whichever tool wrote it."""

import re
import unicodedata
from collections import Counter
from math import isfinite
from pathlib import Path
from typing import Any

from editorapp.studies.csv_reader import read_csv_rows
from editorapp.studies.results.analysis import to_observation
from editorapp.studies.statistics.comparison import SCALES, SECONDARY_OUTCOMES, TIME, Observation
from summarizer.jsonlines import Row
from summarizer.textfiles import read_text

_LABEL_COLUMNS = ("editor", "article", "condition")
_NUMBER_COLUMNS = (TIME, "order", *SECONDARY_OUTCOMES)
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
_NOT_EXCLUDED = (*_MISSING, "0", "false", "no")
_NOT_COUNTED = ("practice", "open", "skipped", "abandoned")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d*)?")  # 1,234.5
_EUROPEAN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[. ]\d{3})+,\d+")  # 1.234,5


def read_timings(path: Path) -> tuple[list[Observation], Counter[str]]:
    """Return the edits to analyse, and how many rows were left out for each reason."""
    rows: list[Row] = []
    left_out: Counter[str] = Counter()
    for row in read_csv_rows(read_text(path), path, (*_LABEL_COLUMNS, TIME)):
        if reason := _exclusion_reason(row):
            left_out[reason] += 1
        else:
            rows.append(row)
    decimal_mark = _decimal_mark(rows)
    timed = []
    for row in rows:
        record: dict[str, Any] = {name: _label(row, name) for name in _LABEL_COLUMNS}
        record |= {name: _number(row, name, decimal_mark) for name in _NUMBER_COLUMNS}
        if record[TIME]:
            timed.append((row, record | {"slot": row.fields.get("slot", "").removeprefix("'")}))
        else:
            left_out["no time"] += 1
    for name in ("order", "slot"):
        lacking = [row for row, record in timed if record[name] in (None, "")]
        if 0 < len(lacking) < len(timed):
            raise lacking[0].error(f'"{name}" is empty, but other rows have it. Fill it in.')
    for name in ("editor", "condition"):
        _check_spelling([row for row, _ in timed], name)
    if any(record["order"] == 0 for _, record in timed):  # The analysis counts from 1.
        for _, record in timed:
            record["order"] += 1
    return [to_observation(record) for _, record in timed], left_out


def _decimal_mark(rows: list[Row]) -> str:
    """Return the decimal mark that the file uses, or "" if its numbers do not show it."""
    cells = [_cell(row, name) for row in rows for name in _NUMBER_COLUMNS]
    if any("." in cell.split(",")[-1] for cell in cells):
        return "."
    return "," if any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in cells) else ""


def _check_spelling(rows: list[Row], name: str) -> None:
    """Refuse two spellings of one label, which would pass for two editors or conditions."""
    first_rows: dict[str, Row] = {}
    for row in rows:
        key = "".join(filter(str.isprintable, _cell(row, name))).rstrip(".")
        first = first_rows.setdefault(key, row)
        if first.fields[name] != row.fields[name]:
            raise row.error(
                f"the {name} is {row.fields[name]!r} here, and {first.fields[name]!r} on line "
                f"{first.line}. Spell it one way, or give the two clearly different names."
            )


def _exclusion_reason(row: Row) -> str | None:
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
    cell = _cell(row, name).removeprefix("'")
    if cell in _MISSING:
        return None
    shown = f'"{name}" is "{row.fields[name][:40]}"'
    if decimal_mark == ",":
        grouped = _EUROPEAN_THOUSANDS.fullmatch(cell)
        cell = (re.sub("[. ]", "", cell) if grouped else cell).replace(",", ".")
    elif _THOUSANDS.fullmatch(cell):
        if "," in cell and not decimal_mark:
            raise row.error(f"{shown}, where the comma could mean two things. Write 1234 or 1.234.")
        cell = re.sub("[, ]", "", cell)
    try:
        number = float(cell)
    except ValueError:
        raise row.error(f"{shown}. It must be a plain number, such as 12.5.") from None
    if not isfinite(number) or not 0 <= number < 1e12:
        raise row.error(f"{shown}. It must be 0 or more, and less than 10¹².")
    if name.endswith(SCALES) and not 1 <= number <= 5:
        raise row.error(f"{shown}. A rating is from 1 to 5; leave a missing one empty.")
    return number
