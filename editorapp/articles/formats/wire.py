"""What wire formats and feeds share: an item in the sender's words, and what becomes of it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils import timezone

from editorapp.articles.formats.limits import check_count
from editorapp.articles.formats.reading import Reading
from editorapp.articles.formats.sendings import code_in, latest, quoted, sending_of, whole_number_in
from editorapp.articles.incoming import Incoming, Item, Notice, WireStatus
from editorapp.articles.models import MAX_KEY_LENGTH, Status
from summarizer.errors import InputError

_URGENT = (1, 2)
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
    left_out: str = ""
    """Why it is no article, whatever it holds."""


def is_text(kind: str) -> bool:
    return code_in(kind) not in _NOT_TEXT


def unless_text(kind: str) -> str:
    """For `WireItem.left_out`."""
    return "" if is_text(kind) else f"its type is {code_in(kind)}, which has no article text"


def without_revision(identifier: str) -> tuple[str, str]:
    """A NewsML URN ends in the item's revision, which is returned second."""
    found = _REVISED.fullmatch(identifier.strip())
    return (found[1], found[2]) if found else (identifier, "")


def collected(
    format: str, sent: Iterable[WireItem], name: str, *, newest_first: bool = False
) -> Reading:
    """The latest version of each item. `sent` raises `ValueError` for one that is unreadable."""
    found: dict[str, Item] = {}
    skipped: list[str] = []
    number, key = 1, ""
    try:
        for one in sent:
            check_count(number, name)
            key = _key(one.id)
            label = f"item {number}" + (
                f" ({quoted(key or one.title)})" if key or one.title else ""
            )
            wire_status, doubt = sending_of(one.status, one.embargo, one.version, one.issued)
            if item := None if one.left_out else _item(one, key, wire_status):
                if doubt:
                    skipped.append(f"The article in {label} is withheld: {doubt}.")
                if first := found.get(item.key):
                    item = latest(item, first) if newest_first else latest(first, item)
                found[item.key] = item
            else:
                skipped.append(f"Skipped {label}: {one.left_out or 'it has no text'}.")
            number, key = number + 1, ""
    except ValueError as error:
        place = f"item {number} ({quoted(key)})" if key else f"item {number}"
        raise InputError(f"{name}, {place}: {error}") from error
    return Reading(format, list(found.values()), skipped)


def _key(identifier: str) -> str:
    key = " ".join(identifier.split())
    if len(key) <= MAX_KEY_LENGTH:
        return key
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]
    return f"{key[: MAX_KEY_LENGTH - 33]}#{digest}"


def _item(sent: WireItem, key: str, wire_status: WireStatus) -> Item | None:
    title = sent.title.replace("\n", " ")
    if body := sent.body.removeprefix(f"{sent.title}\n"):
        return Incoming(title, body, key, whole_number_in(sent.urgency) in _URGENT, wire_status)
    is_embargoed = wire_status.embargo and wire_status.embargo > timezone.now()
    if key and (sent.is_notice or wire_status.status != Status.USABLE or is_embargoed):
        return Notice(key, wire_status)
    return None
