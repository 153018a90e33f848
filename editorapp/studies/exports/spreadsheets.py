"""Rows for a spreadsheet, in which text stays text."""

import csv
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import xlsxwriter

from editorapp.studies.records import Record, plain

# A spreadsheet would run these as formulas. The apostrophe is among them so that reading back is
# always the same step: drop one leading apostrophe.
_GUARDED = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "\t", "\r", "\n", "'")


def csv_lines(columns: Collection[str], records: Iterable[Record]) -> Iterator[str]:
    writer = csv.writer(_Echo())
    yield "\ufeff" + writer.writerow(columns)  # Without the mark, Japanese Excel assumes CP932.
    for record in records:
        yield writer.writerow([_guarded(value) for value in plain(record, columns).values()])


def write_xlsx(path: Path, columns: Collection[str], records: Iterable[Record]) -> None:
    """Each row goes to disk as it comes."""
    options = {"constant_memory": True, "tmpdir": path.parent}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet("edits")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 16)
        sheet.write_row(0, 0, list(columns), book.add_format({"bold": True}))
        for row, record in enumerate(records, 1):
            for column, value in enumerate(plain(record, columns).values()):
                if isinstance(value, int | float):
                    sheet.write_number(row, column, value)
                elif value and value.startswith("<r>"):
                    # In one piece, the library would take it for its own markup.
                    sheet.write_rich_string(row, column, value[0], value[1], value[2:])
                elif value:
                    sheet.write_string(row, column, value)


def _guarded(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" \u3000").startswith(_GUARDED):
        return f"'{value}"
    return value


class _Echo:
    """Makes `writerow` return its line."""

    def write(self, line: str) -> str:
        return line
