"""Rows for a spreadsheet, in which text stays text."""

import csv
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import xlsxwriter

from editorapp.studies.records import Record, pick_columns

# A spreadsheet would run these as formulas. The apostrophe is among them so that reading back is
# always the same step: drop one leading apostrophe.
_FORMULA_PREFIXES = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "\t", "\r", "\n", "'")


def csv_lines(columns: Collection[str], records: Iterable[Record]) -> Iterator[str]:
    writer = csv.writer(_Echo())
    yield "\ufeff" + writer.writerow(columns)  # Without a BOM, Japanese Excel assumes CP932.
    for record in records:
        yield writer.writerow(map(_escape_formula, pick_columns(record, columns).values()))


def write_xlsx(path: Path, columns: Collection[str], records: Iterable[Record]) -> None:
    """Write the records to an Excel file, one row at a time so that memory stays constant."""
    options = {"constant_memory": True, "tmpdir": path.parent}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet("edits")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 16)
        sheet.write_row(0, 0, list(columns), book.add_format({"bold": True}))
        for row, record in enumerate(records, 1):
            for column, value in enumerate(pick_columns(record, columns).values()):
                if isinstance(value, int | float):
                    sheet.write_number(row, column, value)
                elif value and value.startswith("<r>"):
                    # XlsxWriter would take the whole string for its own rich-text markup.
                    sheet.write_rich_string(row, column, value[0], value[1], value[2:])
                elif value:
                    sheet.write_string(row, column, value)


def _escape_formula(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" \u3000").startswith(_FORMULA_PREFIXES):
        return f"'{value}"
    return value


class _Echo:
    """Makes `writerow` return its line."""

    def write(self, line: str) -> str:
        return line
