"""From the rows of a table or of JSON to articles. Their text is kept as it is."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from editorapp.articles.formats.limits import MAX_FILE_BYTES, check_count
from editorapp.articles.formats.sendings import (
    folded,
    latest,
    sending_of,
    status_in,
    whole_number_in,
)
from editorapp.articles.incoming import Incoming, Item, Notice, WireStatus
from editorapp.articles.models import Status
from summarizer.corpus import article_in
from summarizer.errors import InputError
from summarizer.jsonlines import Row

_YES = {
    "true",
    "1",
    "1.0",
    "yes",
    "y",
    "はい",
    "あり",
    "有",
    "○",
    "〇",
    "◯",
    "至急",
    "緊急",
    "速報",
}
_NO = {
    "",
    "false",
    "0",
    "no",
    "none",
    "null",
    "n/a",
    "0.0",
    "[]",
    "{}",
    "-",
    "なし",
    "無し",
    "無",
    "即時",
}
_OF_SENDING = ("status", "embargo", "version", "issued_at")


@dataclass(frozen=True)
class Record(Row):
    """A row whose fields go by their usual names."""

    place: str

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, {self.place}: {problem}")


def items_in(records: Iterable[Record], name: str, skipped: list[str]) -> list[Item]:
    """Adds to `skipped` what could not be read, yet does not spoil its row."""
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
            found[key] = latest(first, item)
    if not found:
        raise InputError(f"{name}: the file has no articles.")
    return list(found.values())


def _item(record: Record, skipped: list[str]) -> Item:
    key = _key(record)
    wire_status = (
        None if record.fields.keys().isdisjoint(_OF_SENDING) else _sending(record, skipped)
    )
    try:
        is_stopped = wire_status and wire_status.status != Status.USABLE
        if key and wire_status and is_stopped and not record.text("body", required=False).strip():
            return Notice(key, wire_status)
        is_urgent = folded(_word(record, "urgent")) in _YES
        return Incoming(*article_in(record), key, is_urgent, wire_status)
    except ValueError as error:
        raise record.error(str(error)) from error


def _key(record: Record) -> str:
    number = record.fields.get("id")
    if isinstance(number, float) and number.is_integer() and abs(number) < 1e15:
        return str(int(number))  # pandas writes 12.0 in a column that has a gap.
    return "" if number is None else str(record.id)


def _sending(record: Record, skipped: list[str]) -> WireStatus | None:
    """Other systems have a status and a version of their own, such as "published" and "v2.1"."""
    status, embargo, version, issued = (_word(record, field) for field in _OF_SENDING)
    status = status if status_in(status) else ""
    is_embargoed = folded(embargo) not in _NO
    if not status and not is_embargoed and whole_number_in(version) is None:
        return None
    wire_status, doubt = sending_of(status, embargo if is_embargoed else None, version, issued)
    if doubt:
        skipped.append(f"The article on {record.place} is withheld: {doubt}.")
    return wire_status


def _word(record: Record, field: str) -> str:
    value = record.fields.get(field, "")
    return value if isinstance(value, str) else json.dumps(value)
