"""What wire formats and feeds share: an item in the sender's words, and what becomes of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats.dates import earliest, latest, parse_datetime
from editorapp.articles.formats.embargo_lines import find_embargo_line
from editorapp.articles.formats.embargo_times import read_embargo_line
from editorapp.articles.formats.faults import Faults
from editorapp.articles.formats.limits import check_count
from editorapp.articles.formats.statuses import (
    describe_doubt,
    is_stop,
    merge_items,
    parse_status,
    parse_wire_status,
)
from editorapp.articles.formats.words import code_of, parse_whole_number, quote
from editorapp.articles.incoming import (
    Incoming,
    Item,
    Notice,
    ParseResult,
    StrOrPromise,
    TimesOnly,
    WireStatus,
)
from editorapp.articles.keys import fit_key
from editorapp.articles.models import Status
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
    url: str | None = None
    section: str | None = None
    urgency: str = ""
    status: str = ""
    embargo: str | None = None
    """Empty for one with no end."""
    expires: str | None = None
    note: str = ""
    """The sender's note to editors, which may state an embargo."""
    version: str = ""
    issued: str = ""
    is_notice: bool = False
    """It is meant to change a status alone, so it may even release an article."""
    is_amendment: bool = False
    """As a notice, it may do so under the version that it amends."""
    later: "WireItem | None" = None
    """For a notice that stops only the versions up to its own: what holds for a later one."""
    skip_reason: StrOrPromise = ""
    """Why it is no article, whatever it holds."""
    fault: InputError | None = None
    """Why it refuses its file. Raising this instead would hide the bad items after it."""


def is_text(kind: str) -> bool:
    return code_of(kind) not in _NOT_TEXT


def skip_reason_for(kind: str) -> StrOrPromise:
    reason = _("its type is {kind}, which has no article text")
    return "" if is_text(kind) else format_lazy(reason, kind=code_of(kind))


def bound_by(member: WireItem, package: WireItem) -> WireItem:
    """Return a package's member with the stricter of its own status and times and the package's."""
    statuses = (member.status, package.status)
    cancellations = (one for one in statuses if parse_status(one) == Status.CANCELLED)
    return replace(
        member,
        status=next(chain(cancellations, filter(is_stop, statuses)), member.status),
        embargo=latest(one.embargo for one in (member, package) if one.embargo is not None),
        expires=earliest(one.expires for one in (member, package) if one.expires is not None),
        note=member.note or package.note,
        issued=member.issued or package.issued,
    )


def split_revision(identifier: str) -> tuple[str, str]:
    """Split a NewsML URN into the item's id and its revision. Any other id has no revision."""
    found = _REVISED.fullmatch(identifier.strip())
    return (found[1], found[2]) if found else (identifier, "")


def collect_items(
    format: str, sent: Iterable[WireItem], name: str, *, newest_first: bool = False
) -> ParseResult:
    """Keep the latest version of each item. `sent` raises `ValueError` for an unreadable one."""
    found: dict[str, Item] = {}
    skipped: list[StrOrPromise] = []
    faults = Faults(name)
    number = 0
    try:
        for number, one in enumerate(sent, 1):
            check_count(number, name)
            if one.fault:
                faults.add(one.fault)
                continue
            key = fit_key(one.id)
            try:
                item = None if one.skip_reason else _item(one, key)
            except ValueError as error:
                faults.add_at(_label(number, key), error)
                continue
            label = _label(number, key or one.title)
            if item is None:
                reason = one.skip_reason or _("it has no text")
                skipped.append(
                    format_lazy(_("Skipped {item}: {reason}."), item=label, reason=reason)
                )
                continue
            if doubt := describe_doubt(item.wire_status):
                report = _("The article in {item} is withheld: {doubt}.")
                skipped.append(format_lazy(report, item=label, doubt=doubt))
            if first := found.get(item.key):
                item = merge_items(item, first) if newest_first else merge_items(first, item)
            found[item.key] = item
    except ValueError as error:
        faults.add_at(_label(number + 1, ""), error)
    except InputError as error:
        faults.add(error)
    faults.raise_if_any()
    return ParseResult(format, list(found.values()), skipped)


def _label(number: int, name: str) -> StrOrPromise:
    label = _("item {number} ({name})") if name else _("item {number}")
    return format_lazy(label, number=number, name=quote(name))


def _item(sent: WireItem, key: str) -> Item | None:
    wire_status = _wire_status(sent)
    title = sent.title.replace("\n", " ")
    if body := sent.body.removeprefix(f"{sent.title}\n"):
        is_urgent = parse_whole_number(sent.urgency) in _URGENT_LEVELS
        return Incoming(title, body, key, is_urgent, wire_status, sent.url, sent.section)
    is_embargoed = wire_status.embargo and wire_status.embargo > timezone.now()
    is_stopped = wire_status.status != Status.USABLE or is_embargoed or wire_status.expires_at
    is_only_expiry = wire_status.status == Status.USABLE and not (sent.status or is_embargoed)
    if key and is_only_expiry and wire_status.expires_at and not sent.version:
        return Notice(
            key, TimesOnly(issued_at=wire_status.issued_at, expires_at=wire_status.expires_at)
        )
    if key and (sent.is_notice or is_stopped):
        return Notice(key, wire_status, _wire_status(sent.later) if sent.later else None)
    return None


def _wire_status(sent: WireItem) -> WireStatus:
    embargo = sent.embargo
    if embargo is None and (line := find_embargo_line("", sent.note)):
        issued_at = parse_datetime(sent.issued)
        until = read_embargo_line(line, issued_at) if issued_at else None
        embargo = until.isoformat() if until else line
    found = parse_wire_status(sent.status, embargo, sent.version, sent.issued, sent.expires)
    return replace(found, is_amendment=True) if sent.is_amendment else found
