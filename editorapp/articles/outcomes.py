"""What an item amounts to, given what is stored. Files come twice, late and out of order."""

from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum
from math import inf
from typing import Any, NamedTuple

from editorapp.articles.incoming import Incoming, Item, WireStatus
from editorapp.articles.models import Status


class Outcome(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    EARLIER = "earlier"
    """Skipped, since a later text or version, or a cancellation, is stored."""
    CANCELLED = "cancelled"
    RESTATED = "restated"
    """The text stands, but its embargo or status has changed."""


class Order(Enum):
    """Of a sending, against the one that is stored."""

    EARLIER, SAME, LATER, UNKNOWN = range(4)


@dataclass
class Known:
    checksums: list[str] = field(default_factory=list)
    """Of its texts, the current one last."""
    wire_status: WireStatus | None = None


class Decision(NamedTuple):
    outcome: Outcome
    wire_status: WireStatus | None = None
    """To be stored in place of the one that is."""

    @property
    def adds_text(self) -> bool:
        return self.outcome in (Outcome.NEW, Outcome.UPDATED)

    @property
    def is_news(self) -> bool:
        return self.adds_text or self.wire_status is not None


def decide(item: Item, known: Known, *, revert: bool) -> Decision:
    """An earlier text becomes current again only with `revert`, or as a later version.

    It may be a retraction, but more often it is an old file imported again, which must not undo a
    correction. Nor must it end an embargo, a hold or a cancellation.
    """
    if (sent := item.wire_status) is None:
        return Decision(_of_text(item, known, is_later=revert))
    last = known.wire_status or WireStatus()
    order = Order.LATER if revert else _order(sent, last)
    was_cancelled, is_cancelled = (s.status == Status.CANCELLED for s in (last, sent))
    if was_cancelled and not is_cancelled and order != Order.LATER:
        return Decision(Outcome.EARLIER)
    if order == Order.EARLIER:  # If only word of it has come so far, its text is still news.
        is_first = isinstance(item, Incoming) and not (known.checksums or is_cancelled)
        return Decision(Outcome.NEW if is_first else Outcome.EARLIER)
    outcome = _of_text(item, known, is_later=order == Order.LATER)
    is_repeat = order == Order.SAME or outcome == Outcome.EARLIER
    if is_repeat and _strictness(sent) < _strictness(last):
        return Decision(Outcome.EARLIER if outcome == Outcome.UNCHANGED else outcome)
    # Word with no version or date, as from a person, must not lose the wire's place.
    version = last.version if sent.version is None else sent.version
    news = replace(sent, version=version, issued_at=sent.issued_at or last.issued_at)
    if is_cancelled:  # Its text, if any, is about the cancellation.
        outcome = Outcome.UNCHANGED if was_cancelled else Outcome.CANCELLED
    elif _strictness(sent) != _strictness(last) and not Decision(outcome).adds_text:
        outcome = Outcome.RESTATED
    return Decision(outcome, news if news != last else None)


def _of_text(item: Item, known: Known, *, is_later: bool) -> Outcome:
    if not isinstance(item, Incoming) or known.checksums[-1:] == [item.checksum]:
        return Outcome.UNCHANGED
    if not known.checksums:
        return Outcome.NEW
    return Outcome.EARLIER if item.checksum in known.checksums and not is_later else Outcome.UPDATED


def _order(sent: WireStatus, last: WireStatus) -> Order:
    pairs: list[tuple[Any, Any]] = [(sent.version, last.version), (sent.issued_at, last.issued_at)]
    pairs = [pair for pair in pairs if None not in pair]
    for new, old in pairs:
        if new != old:
            return Order.LATER if new > old else Order.EARLIER
    return Order.SAME if pairs else Order.UNKNOWN


def _strictness(wire_status: WireStatus) -> tuple[int, float]:
    return list(Status).index(
        wire_status.status
    ), wire_status.embargo.timestamp() if wire_status.embargo else -inf
