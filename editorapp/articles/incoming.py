"""What a source sends: an article, or only word about one."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from editorapp.articles.models import MAX_BODY_LENGTH, MAX_KEY_LENGTH, MAX_TITLE_LENGTH, Status
from summarizer.text.language import Language

LAST_VERSION = 2**63 - 1


@dataclass(frozen=True)
class WireStatus:
    """What the sender says of an item. Each sending replaces the one before it as a whole.

    Two are put in order by `version` if both have one and they differ, and else by `issued_at`.
    """

    status: Status = Status.USABLE
    embargo: datetime | None = None
    version: int | None = None
    issued_at: datetime | None = None

    def __post_init__(self) -> None:
        if self.version is not None and not 0 <= self.version <= LAST_VERSION:
            raise ValueError(f'"version" must be from 0 to {LAST_VERSION}.')
        for name, moment in (("embargo", self.embargo), ("date", self.issued_at)):
            if moment and (moment.tzinfo is None or not 1000 < moment.year < 9999):
                raise ValueError(f'"{name}" needs a time zone, and a year from 1001 to 9998.')


@dataclass(frozen=True)
class Incoming:
    """An article as received. Making one checks it, and raises `ValueError` with the cause."""

    title: str
    body: str
    id: str = ""
    is_urgent: bool = field(default=False, compare=False)
    wire_status: WireStatus | None = None
    """Without one, as from a paste or a plain table, an embargo or a cancellation stands."""

    def __post_init__(self) -> None:
        if not self.body.strip():
            raise ValueError('"body" is empty.')
        for name, most in (
            ("id", MAX_KEY_LENGTH),
            ("title", MAX_TITLE_LENGTH),
            ("body", MAX_BODY_LENGTH),
        ):
            _check(name, getattr(self, name), most)

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps([self.title, self.body]).encode()).hexdigest()

    @property
    def key(self) -> str:
        return self.id or f"text-{self.checksum[:16]}"

    @property
    def language(self) -> Language:
        return Language.of(f"{self.title}\n{self.body}")


@dataclass(frozen=True)
class Notice:
    """Word about an item, such as its cancellation, with no text. The item may come later."""

    key: str
    wire_status: WireStatus

    def __post_init__(self) -> None:
        if not self.key.strip():
            raise ValueError('"id" is empty.')
        _check("id", self.key, MAX_KEY_LENGTH)


Item = Incoming | Notice


def _check(name: str, value: str, most: int) -> None:
    if len(value) > most:
        raise ValueError(f'"{name}" has {len(value):,} characters; the limit is {most:,}.')
    if "\0" in value:
        raise ValueError(f'"{name}" has a NUL character (\\u0000). Remove it.')
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError(f'"{name}" has half of a surrogate pair (\\ud800–\\udfff).') from None
