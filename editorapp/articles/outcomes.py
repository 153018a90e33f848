"""What an item amounts to, given what is stored. Files come twice, late and out of order."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from editorapp.articles.incoming import Incoming, Item, Sending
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


@dataclass
class Known:
    checksums: list[str] = field(default_factory=list)
    """Of its texts, the current one last."""
    sending: Sending | None = None


class Decision(NamedTuple):
    outcome: Outcome
    sending: Sending | None = None
    """To be stored in place of the one that is."""

    @property
    def adds_text(self) -> bool:
        return self.outcome in (Outcome.NEW, Outcome.UPDATED)


def decide(item: Item, known: Known, *, revert: bool) -> Decision:
    """An earlier text becomes current again only with `revert`, or as a later version.

    It may be a retraction, but more often it is an old file imported again, which must not undo a
    correction. The same goes for a cancellation.
    """
    if (sent := item.sending) is None:
        return Decision(_of_text(item, known, is_later=revert))
    last = known.sending or Sending()
    order = 1 if revert else _order(sent, last)
    was_cancelled, is_cancelled = (s.status == Status.CANCELLED for s in (last, sent))
    if was_cancelled and not is_cancelled and order <= 0:
        return Decision(Outcome.EARLIER)
    if order < 0:  # If only word of it has come so far, its text is still news.
        is_first = isinstance(item, Incoming) and not (known.checksums or is_cancelled)
        return Decision(Outcome.NEW if is_first else Outcome.EARLIER)
    news = sent if sent != last else None
    if is_cancelled:  # Its text, if any, is about the cancellation.
        return Decision(Outcome.UNCHANGED if was_cancelled else Outcome.CANCELLED, news)
    outcome = _of_text(item, known, is_later=order > 0)
    is_restated = (sent.status, sent.embargo) != (last.status, last.embargo)
    if is_restated and outcome in (Outcome.UNCHANGED, Outcome.EARLIER):
        outcome = Outcome.RESTATED
    return Decision(outcome, news)


def _of_text(item: Item, known: Known, *, is_later: bool) -> Outcome:
    if not isinstance(item, Incoming) or known.checksums[-1:] == [item.checksum]:
        return Outcome.UNCHANGED
    if not known.checksums:
        return Outcome.NEW
    return Outcome.EARLIER if item.checksum in known.checksums and not is_later else Outcome.UPDATED


def _order(sent: Sending, last: Sending) -> int:
    """1 if it is the later, -1 if the earlier, and 0 if that cannot be told."""
    if sent.version is not None and last.version is not None and sent.version != last.version:
        return 1 if sent.version > last.version else -1
    if sent.issued_at and last.issued_at and sent.issued_at != last.issued_at:
        return 1 if sent.issued_at > last.issued_at else -1
    return 0
