"""From the rows of a table or of JSON to articles. Their text is kept as it is."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from editorapp.articles.formats.limits import MAX_FILE_BYTES, check_count
from editorapp.articles.formats.statuses import merge_items, parse_status, parse_wire_status
from editorapp.articles.formats.words import fold, parse_whole_number
from editorapp.articles.incoming import Incoming, Item, Notice, ParseResult, WireStatus
from editorapp.articles.models import Status
from summarizer.corpus import article_in
from summarizer.errors import InputError
from summarizer.jsonlines import Row

_YES = re.compile(r"true|1|1\.0|yes|y|はい|あり|有|○|〇|◯|至急|緊急|速報")
_NO = re.compile(r"false|0|0\.0|no|none|null|n/a|\[]|{}|-|なし|無し|無|即時|")  # Or empty.
_STATUS_FIELDS = ("status", "embargo", "version", "issued_at")


@dataclass(frozen=True)
class Record(Row):
    """A row whose fields go by their usual names."""

    place: str

    @classmethod
    def from_row(cls, row: Row) -> "Record":
        return cls(row.path, row.line, row.fields, f"line {row.line}")

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, {self.place}: {problem}")


def parse_records(format: str, records: Iterable[Record], name: str) -> ParseResult:
    """Return one item for each key. A bad row raises `InputError`."""
    skipped: list[str] = []
    found: dict[str, Item] = {}
    places: dict[str, str] = {}
    characters = 0
    for count, record in enumerate(records, 1):
        item = _item(record, skipped)
        key = item.key
        if isinstance(item, Incoming):
            characters += len(item.body)  # Every cell of a workbook may share one long text.
        check_count(count, name)
        check_count(characters, name, MAX_FILE_BYTES, "characters")
        first = found.setdefault(key, item)
        place = places.setdefault(key, record.place)
        if first is item:
            continue
        texts = {(one.title, one.body) for one in (first, item) if isinstance(one, Incoming)}
        if len(texts) > 1:
            raise record.error(
                f'the id "{key}" is on {place} with another text. '
                "Keep one, or import the newer text from a second file."
            )
        if item.wire_status:
            found[key] = merge_items(first, item)
    if not found:
        raise InputError(f"{name}: the file has no articles.")
    return ParseResult(format, list(found.values()), skipped)


def _item(record: Record, skipped: list[str]) -> Item:
    key = _key(record)
    wire_status = _wire_status(record, skipped)
    try:
        is_stopped = wire_status and wire_status.status != Status.USABLE
        if key and wire_status and is_stopped and not record.text("body", required=False).strip():
            return Notice(key, wire_status)
        is_urgent = bool(_YES.fullmatch(fold(_as_text(record, "urgent"))))
        return Incoming(*article_in(record), key, is_urgent, wire_status)
    except ValueError as error:
        raise record.error(str(error)) from error


def _key(record: Record) -> str:
    number = record.fields.get("id")
    if isinstance(number, float) and number.is_integer() and abs(number) < 1e15:
        return str(int(number))  # pandas writes 12.0 in a column that has a gap.
    return "" if number is None else str(record.id)


def _wire_status(record: Record, skipped: list[str]) -> WireStatus | None:
    """Read the row's status, passing over other systems' words such as "published" and "v2.1"."""
    status, embargo, version, issued = (_as_text(record, field) for field in _STATUS_FIELDS)
    status = status if parse_status(status) else ""
    until = None if _NO.fullmatch(fold(embargo)) else embargo
    if not status and until is None and parse_whole_number(version) is None:
        return None
    wire_status, doubt = parse_wire_status(status, until, version, issued)
    if doubt:
        skipped.append(f"The article on {record.place} is withheld: {doubt}.")
    return wire_status


def _as_text(record: Record, field: str) -> str:
    value = record.fields.get(field, "")
    return value if isinstance(value, str) else json.dumps(value)
