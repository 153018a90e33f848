"""What a row of a table or of JSON says about its status and times."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime

from django.utils import timezone

from editorapp.articles.formats.dates import is_endless, parse_datetime
from editorapp.articles.formats.embargo_lines import find_embargo_line
from editorapp.articles.formats.restrictions import Restriction, restriction_of
from editorapp.articles.formats.statuses import (
    is_stop,
    parse_status,
    parse_wire_status,
    status_word,
    with_doubt,
)
from editorapp.articles.formats.words import fold, parse_whole_number
from editorapp.articles.incoming import TimesOnly, WireStatus
from editorapp.articles.models import Doubt, Status

_STATUS_FIELDS = {"status", "embargo", "expires", "version"}
_YES = re.compile(r"true|t|1|1\.0|yes|y|on|はい|あり|有|○|〇|◯|至急|緊急|速報")
# Databases and pandas have their own ways to write an empty cell.
_EMPTY = re.compile(r"null|none|n/a|na[nt]|\\n|0000-00-00[ 0:]*|\[]|{}|[-ー―—]|なし|無し|")
_FALSE = r"false|f|0|0\.0|no|n|off|いいえ"
_NO = re.compile(rf"{_FALSE}|無|即時|即日|解禁済み?|無期限|never|{_EMPTY.pattern}")
"""Where a restriction is asked for, there is none."""
_NOT_YET = re.compile(
    rf"{_FALSE}|しない|否|×|未|未定|調整中|tb[acd]|(?:明日|あす|後日|来週|来月).*"
)
"""Where a time of release is asked for, it has not come."""


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def is_yes(value: object) -> bool:
    return bool(_YES.fullmatch(fold(as_text(value))))


def is_empty(value: object) -> bool:
    return bool(_EMPTY.fullmatch(fold(as_text(value))))


def read_status(
    fields: Mapping[str, object], others: Mapping[str, object], unsaved_cell: str
) -> WireStatus | None:
    """Return the row's status, or `None` if it says nothing. `others` are its unknown columns."""
    wire_status = None if _STATUS_FIELDS.isdisjoint(fields) else _from_fields(fields)
    for name, value in _flattened(others):
        if (kind := restriction_of(name)) and not _EMPTY.fullmatch(fold(text := as_text(value))):
            wire_status = _restricted(wire_status, kind, name, text)
    if unsaved_cell:
        return with_doubt(wire_status or WireStatus(), Doubt.FORMULA, unsaved_cell)
    return wire_status


def _flattened(others: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """Yield the names and values, and those one level down, as in {"meta": {"status": …}}."""
    for name, value in others.items():
        yield name, value
        if isinstance(value, dict):
            yield from value.items()


def _from_fields(fields: Mapping[str, object]) -> WireStatus | None:
    def text(name: str, absent: re.Pattern[str]) -> str | None:
        if name not in fields:
            return None
        return None if absent.fullmatch(fold(value := as_text(fields[name]))) else value

    status, version = text("status", _EMPTY) or "", text("version", _EMPTY) or ""
    embargo, expires = text("embargo", _NO), text("expires", _NO)
    if not (status or embargo or expires) and parse_whole_number(version) is None:
        return None
    found = parse_wire_status(status, embargo, version, text("issued_at", _EMPTY) or "", expires)
    if found.status == Status.USABLE and not (status or embargo) and found.version is None:
        return TimesOnly(issued_at=found.issued_at, expires_at=found.expires_at)
    word = status_word(status)
    # Only these two also end an embargo. Any other is kept, to tell it from them.
    is_other_word = found.status == Status.USABLE and word not in ("usable", "使用可")
    return replace(found, wording=word) if is_other_word and not embargo else found


def _restricted(
    before: WireStatus | None, kind: Restriction, name: str, text: str
) -> WireStatus | None:
    """Return the status with what one more cell says."""
    found = before or TimesOnly()
    if kind == Restriction.RELEASE and (until := _time_to_come(text)):
        return replace(found, embargo=max(until, found.embargo or until))
    if kind == Restriction.END and (end := parse_datetime(text, end_of_day=True)):
        return replace(found, expires_at=min(end, found.expires_at or end))
    if not _may_forbid(kind, text):
        return before
    found = WireStatus(**vars(found))  # It now says more than times.
    if kind == Restriction.STATUS and parse_status(text) is None:  # An admin can define it.
        return with_doubt(found, Doubt.STATUS, status_word(text))
    return with_doubt(found, Doubt.OTHER, f"{name}: {text}")


def _may_forbid(kind: Restriction, text: str) -> bool:
    is_known_stop = parse_status(text) is not None and is_stop(text)
    match kind:
        case Restriction.END | Restriction.STOP:
            return not (_NO.fullmatch(fold(text)) or is_endless(text))
        case Restriction.FLAG:
            return is_yes(text)
        case Restriction.STATUS:
            return is_stop(text) and not is_yes(text)
        case Restriction.RELEASE:
            return is_known_stop or bool(_NOT_YET.fullmatch(fold(text))) or _seems_to_come(text)
        case Restriction.REMARK:
            return is_known_stop or bool(find_embargo_line("", text))


def _time_to_come(text: str) -> datetime | None:
    moment = parse_datetime(text)
    if re.fullmatch(r"[0-9]{10}(?:[0-9]{3})?", text):  # Unix time, in seconds or milliseconds.
        moment = datetime.fromtimestamp(int(text[:10]), UTC)
    return moment if moment and moment > timezone.now() else None


def _seems_to_come(text: str) -> bool:
    """Tell whether a time that cannot be read has a later year, or starts with a later day."""
    years = re.findall(r"(?<![\d:+-])2\d{3}(?![\d:])", fold(text))
    day = re.match(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?", fold(text))
    is_later_year = any(int(year) > timezone.localdate().year for year in years)
    return is_later_year or bool(day and _time_to_come(day[0]))
