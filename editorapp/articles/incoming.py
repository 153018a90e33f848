"""What a source sends: an article, or only a notice about one."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum
from functools import cached_property

from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import MAX_BODY_LENGTH, MAX_KEY_LENGTH, MAX_TITLE_LENGTH, Status
from summarizer.text.language import Language

MAX_VERSION = 2**63 - 1

Order = Enum("Order", ["EARLIER", "SAME", "LATER", "UNKNOWN"])
StrOrPromise = str | Promise


class FieldError(ValueError):
    """A field's value is unusable. The message is a lazy `template` with the field's `{name}`."""

    def __init__(self, template: StrOrPromise, name: str, **details: object) -> None:
        self.name, self._template, self._details = name, template, details
        super().__init__(self.message_for(name))

    def message_for(self, column: str) -> StrOrPromise:
        """Return the message for a file that has its own name for the field."""
        return format_lazy(self._template, name=column, **self._details)


@dataclass(frozen=True)
class WireStatus:
    """What the sender says of an item. A later one replaces an earlier one as a whole."""

    status: Status = Status.USABLE
    embargo: datetime | None = None
    version: int | None = None
    issued_at: datetime | None = None
    expires_at: datetime | None = None
    """From then on, the article counts as cancelled."""
    doubt: str = ""
    """A `Doubt`, if that is why the status is withheld."""
    wording: str = ""
    """What is in doubt, or else the sender's own word from which the status was told."""
    is_amendment: bool = False
    """It changes the status of a version that was sent before, under the same number."""

    def __post_init__(self) -> None:
        if self.version is not None and not 0 <= self.version <= MAX_VERSION:
            raise FieldError(_('"{name}" must be from 0 to {limit}.'), "version", limit=MAX_VERSION)
        for name, moment in (("embargo", self.embargo), ("date", self.issued_at)):
            if moment and (moment.tzinfo is None or not 1000 < moment.year < 9999):
                problem = _('"{name}" needs a time zone, and a year from 1001 to 9998.')
                raise FieldError(problem, name)

    def order_against(self, other: "WireStatus") -> Order:
        """Compare by `version` if both have one and they differ, and else by `issued_at`."""
        order = Order.UNKNOWN
        for field_name in ("version", "issued_at"):
            ours, theirs = getattr(self, field_name), getattr(other, field_name)
            if ours is None or theirs is None:
                continue
            if ours != theirs:
                return Order.LATER if ours > theirs else Order.EARLIER
            order = Order.SAME
        return order


class TimesOnly(WireStatus):
    """Times that came with no word on the status, such as a lone expiry. They release nothing."""

    def added_to(self, last: WireStatus) -> WireStatus:
        return replace(
            last,
            embargo=max(filter(None, (self.embargo, last.embargo)), default=None),
            expires_at=self.expires_at or last.expires_at,
            issued_at=self.issued_at or last.issued_at,
        )


@dataclass(frozen=True)
class Incoming:
    """An article as received. Making one checks it, and raises `ValueError` with the cause."""

    title: str
    body: str
    id: str = ""
    is_urgent: bool = field(default=False, compare=False)
    wire_status: WireStatus | None = None
    """Without one, as from a paste or a plain table, an embargo or a cancellation stands."""
    url: str | None = field(default=None, compare=False)
    section: str | None = field(default=None, compare=False)
    """Each as `placements` has parsed it. None leaves the stored one, and "" removes it."""

    def __post_init__(self) -> None:
        if not self.body.strip():
            raise FieldError(_('"{name}" is empty.'), "body")
        _check_text("id", self.id, MAX_KEY_LENGTH)
        _check_text("title", self.title, MAX_TITLE_LENGTH)
        _check_text("body", self.body, MAX_BODY_LENGTH)

    @cached_property
    def checksum(self) -> str:
        return text_checksum(self.title, self.body)

    @property
    def key(self) -> str:
        return self.id or f"text-{self.checksum[:16]}"

    @property
    def name(self) -> str:
        """Return what a report calls it."""
        return self.id or self.title or self.body[:20]

    @property
    def language(self) -> Language:
        return Language.of(f"{self.title}\n{self.body}")


@dataclass(frozen=True)
class Notice:
    """A status with no text, such as a cancellation. The article itself may come later."""

    key: str
    wire_status: WireStatus
    later_status: WireStatus | None = None
    """If the notice stops only the versions up to its own: the status of a later one."""

    def __post_init__(self) -> None:
        if not self.key.strip():
            raise FieldError(_('"{name}" is empty.'), "id")
        _check_text("id", self.key, MAX_KEY_LENGTH)

    @property
    def name(self) -> str:
        return self.key

    def following(self, last: WireStatus | None) -> "Notice":
        """Return the notice that applies to an article whose status is `last`."""
        is_spared = last and (last.version or 0) > (self.wire_status.version or 0)
        return Notice(self.key, self.later_status) if self.later_status and is_spared else self


Item = Incoming | Notice


@dataclass(frozen=True)
class ParseResult:
    """What a file holds. The items have distinct keys; a wire file may have none."""

    format: str
    """Its usual name, such as `CSV` or `NewsML-G2`."""
    items: list[Item]
    skipped: list[StrOrPromise] = field(default_factory=list)
    """A sentence for each thing left out, which says where it is and why."""
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """By an item's key, all the keys under which its feed may have brought it before."""


def text_checksum(title: str, body: str) -> str:
    return hashlib.sha256(json.dumps([title, body]).encode()).hexdigest()


def _check_text(name: str, value: str, limit: int) -> None:
    if len(value) > limit:
        problem = _('"{name}" has {count} characters; the limit is {limit}.')
        raise FieldError(problem, name, count=f"{len(value):,}", limit=f"{limit:,}")
    if "\0" in value:
        problem = _('"{name}" has a NUL character ({code}). Remove it.')
        raise FieldError(problem, name, code=r"\u0000")
    try:
        value.encode()
    except UnicodeEncodeError:
        problem = _('"{name}" has half of a surrogate pair ({code}).')
        raise FieldError(problem, name, code=r"\ud800–\udfff") from None
