"""What wire formats and feeds share: an item in the sender's words, and what becomes of it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils import timezone

from editorapp.articles.formats.limits import check_count
from editorapp.articles.formats.statuses import merge_items, parse_wire_status
from editorapp.articles.formats.words import code_of, parse_whole_number, quote
from editorapp.articles.incoming import Incoming, Item, Notice, ParseResult, WireStatus
from editorapp.articles.models import MAX_KEY_LENGTH, Status
from summarizer.errors import InputError

_URGENT_LEVELS = (1, 2)
_NOT_TEXT = {"picture", "photo", "image", "graphic", "video", "audio", "animated", "animation"}
_NOT_TEXT |= {"interactive", "event", "planning", "concept"}
_REVISED = re.compile(r"(urn:newsml(?::[^:]+){3}|urn-newsml-[^:]+):(\d+)[NUA]?", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class WireItem:
    id: str = ""
    title: str = ""
    body: str = ""
    urgency: str = ""
    status: str = ""
    embargo: str | None = None
    """Empty for one with no end."""
    version: str = ""
    issued: str = ""
    is_notice: bool = False
    """It is meant to change a status alone, so it may even release an article."""
    skip_reason: str = ""
    """Why it is no article, whatever it holds."""


def is_text(kind: str) -> bool:
    return code_of(kind) not in _NOT_TEXT


def skip_reason_for(kind: str) -> str:
    return "" if is_text(kind) else f"its type is {code_of(kind)}, which has no article text"


def split_revision(identifier: str) -> tuple[str, str]:
    """Split a NewsML URN into the item's id and its revision. Any other id has no revision."""
    found = _REVISED.fullmatch(identifier.strip())
    return (found[1], found[2]) if found else (identifier, "")


def collect_items(
    format: str, sent: Iterable[WireItem], name: str, *, newest_first: bool = False
) -> ParseResult:
    """Keep the latest version of each item. `sent` raises `ValueError` for an unreadable one."""
    found: dict[str, Item] = {}
    skipped: list[str] = []
    number, key = 1, ""
    try:
        for one in sent:
            check_count(number, name)
            key = _key(one.id)
            label = _label(number, key or one.title)
            wire_status, doubt = parse_wire_status(one.status, one.embargo, one.version, one.issued)
            if item := None if one.skip_reason else _item(one, key, wire_status):
                if doubt:
                    skipped.append(f"The article in {label} is withheld: {doubt}.")
                if first := found.get(item.key):
                    item = merge_items(item, first) if newest_first else merge_items(first, item)
                found[item.key] = item
            else:
                skipped.append(f"Skipped {label}: {one.skip_reason or 'it has no text'}.")
            number, key = number + 1, ""
    except ValueError as error:
        raise InputError(f"{name}, {_label(number, key)}: {error}") from error
    return ParseResult(format, list(found.values()), skipped)


def _label(number: int, name: str) -> str:
    return f"item {number} ({quote(name)})" if name else f"item {number}"


def _key(identifier: str) -> str:
    key = " ".join(identifier.split())
    if len(key) <= MAX_KEY_LENGTH:
        return key
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]
    return f"{key[: MAX_KEY_LENGTH - 33]}#{digest}"


def _item(sent: WireItem, key: str, wire_status: WireStatus) -> Item | None:
    title = sent.title.replace("\n", " ")
    if body := sent.body.removeprefix(f"{sent.title}\n"):
        is_urgent = parse_whole_number(sent.urgency) in _URGENT_LEVELS
        return Incoming(title, body, key, is_urgent, wire_status)
    is_embargoed = wire_status.embargo and wire_status.embargo > timezone.now()
    if key and (sent.is_notice or wire_status.status != Status.USABLE or is_embargoed):
        return Notice(key, wire_status)
    return None
