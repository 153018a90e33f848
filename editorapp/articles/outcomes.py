"""What an item amounts to, given what is stored. Files come twice, late and out of order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from editorapp.articles.incoming import Incoming, Item, Notice, Order, WireStatus
from editorapp.articles.models import Status
from editorapp.articles.status_changes import order_of, strictness, with_unsaid


class Outcome(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    EARLIER = "earlier"
    """Skipped, since a later text or version, or a cancellation, is stored."""
    CANCELLED = "cancelled"
    RESTATED = "restated"
    """The text stands, but its embargo, status, link or section has changed."""
    ERASED = "erased"
    """Skipped, since an article with this id or this very text has been erased."""


@dataclass
class Known:
    """What is stored of an article. The checksum of its current text comes last."""

    checksums: list[str] = field(default_factory=list)
    wire_status: WireStatus | None = None
    url: str = ""
    section: str = ""
    is_erased: bool = False
    erased_checksums: Mapping[str, str] = field(default_factory=dict)
    """Of the texts being received, those that are erased, each with its `ErasedText.key`."""
    takes_key: bool = False
    """The item is a new story, and an article that retention has erased must give up the key."""


class Decision(NamedTuple):
    outcome: Outcome
    wire_status: WireStatus | None = None
    """The status to store, if it has changed."""
    is_placed: bool = False
    """The link or the section is to change."""

    @property
    def adds_text(self) -> bool:
        return self.outcome in (Outcome.NEW, Outcome.UPDATED)

    @property
    def is_news(self) -> bool:
        return self.adds_text or self.wire_status is not None or self.is_placed


def decide(item: Item, known: Known, *, revert: bool) -> Decision:
    """Return what storing the item would change.

    An earlier text becomes current again only with `revert`, or as a later version: an old file
    imported again must not undo a correction, nor end an embargo, a hold or a cancellation.
    """
    decision = _decide_text_and_status(item, known, revert)
    barred_key = known.erased_checksums.get(item.checksum) if isinstance(item, Incoming) else None
    is_erased_text = barred_key in ("", item.key)
    if known.is_erased or (is_erased_text and decision.adds_text):
        return Decision(Outcome.ERASED)
    if isinstance(item, Notice) or decision.outcome == Outcome.EARLIER:
        return decision
    is_same_place = item.url in (None, known.url) and item.section in (None, known.section)
    if is_same_place or (item.wire_status and item.wire_status.status == Status.CANCELLED):
        return decision
    outcome = decision.outcome if decision.adds_text else Outcome.RESTATED
    return Decision(outcome, decision.wire_status, is_placed=True)


def _decide_text_and_status(item: Item, known: Known, revert: bool) -> Decision:
    if isinstance(item, Notice):
        item = item.following(known.wire_status)
    if (sent := item.wire_status) is None:
        return Decision(_text_outcome(item, known, is_later=revert))
    last = known.wire_status or WireStatus()
    order = Order.LATER if revert else order_of(sent, last)
    if outcome := _outcome_if_outdated(item, known, sent, last, order):
        return Decision(outcome)
    outcome = _text_outcome(item, known, is_later=order == Order.LATER)
    sent = with_unsaid(sent, last, order, is_notice=isinstance(item, Notice))
    is_repeat = order == Order.SAME or outcome == Outcome.EARLIER
    if is_repeat and strictness(sent) < strictness(last):
        return Decision(Outcome.EARLIER if outcome == Outcome.UNCHANGED else outcome)
    if sent.status == Status.CANCELLED:  # Its text, if any, is about the cancellation.
        outcome = Outcome.UNCHANGED if last.status == Status.CANCELLED else Outcome.CANCELLED
    elif strictness(sent) != strictness(last) and not Decision(outcome).adds_text:
        outcome = Outcome.RESTATED
    return Decision(outcome, sent if sent != last else None)


def _outcome_if_outdated(
    item: Item, known: Known, sent: WireStatus, last: WireStatus, order: Order
) -> Outcome | None:
    """Return the outcome for the item's text, if its status is out of date and must not count."""
    if sent.status == Status.CANCELLED:
        return Outcome.EARLIER if order == Order.EARLIER else None
    if last.status == Status.CANCELLED and order != Order.LATER:
        return Outcome.EARLIER
    is_first_text = isinstance(item, Incoming) and not known.checksums  # Only notices have come.
    if order == Order.EARLIER:
        return Outcome.NEW if is_first_text else Outcome.EARLIER
    is_current_text = isinstance(item, Incoming) and known.checksums[-1:] == [item.checksum]
    was_amended = last.is_amendment and order == Order.SAME and sent.issued_at is not None
    if was_amended and (is_first_text or is_current_text):
        return Outcome.NEW if is_first_text else Outcome.UNCHANGED
    return None


def _text_outcome(item: Item, known: Known, *, is_later: bool) -> Outcome:
    if not isinstance(item, Incoming) or known.checksums[-1:] == [item.checksum]:
        return Outcome.UNCHANGED
    if not known.checksums:
        return Outcome.NEW
    return Outcome.EARLIER if item.checksum in known.checksums and not is_later else Outcome.UPDATED
