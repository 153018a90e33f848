"""What an upload's preview says, as the JSON that is stored with it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils import timezone
from django.utils.text import Truncator

from editorapp.articles.embargoes import embargo_line_of, end_of_line
from editorapp.articles.forecast import Change
from editorapp.articles.incoming import Incoming, Item, WireStatus
from editorapp.articles.models import Article, Status
from editorapp.articles.outcomes import Outcome
from editorapp.desk.reservations import is_reserved
from summarizer.corpus import Article as Content
from summarizer.text.language import Language

_MAX_NEW, _MAX_CHANGED = 20, 100
"""How many are listed, of the new articles and of each kind of change to stored ones."""
_OPENING_LENGTH = 120


def describe_changes(changes: Sequence[Change]) -> dict[str, Any]:
    items = [change.item for change in changes]
    unrelated = [position for position, change in enumerate(changes) if change.is_unrelated]
    new = [change for change in changes if change.outcome == Outcome.NEW]
    others = [
        position
        for position, change in enumerate(changes)
        if not change.is_unrelated and change.outcome not in (Outcome.NEW, Outcome.UNCHANGED)
    ]
    return {
        "articles": sum(isinstance(item, Incoming) for item in items),
        "marks": Counter(mark for item in items for mark in _marks(item)),
        "counts": Counter(change.outcome for change in changes if not change.is_unrelated),
        "first": [_describe_item(change.item) for change in new[:_MAX_NEW]],
        "more_new": len(new[_MAX_NEW:]),
        "changed": [_describe_change(changes[at], at) for at in others[:_MAX_CHANGED]],
        "more_changed": len(others[_MAX_CHANGED:]),
        "unrelated_count": len(unrelated),
        "unrelated": [_describe_change(changes[at], at) for at in unrelated[:_MAX_CHANGED]],
        "more_unrelated": unrelated[_MAX_CHANGED:],
    }


def read_choices(preview: dict[str, Any], ticked: Sequence[int]) -> dict[int, bool]:
    """Return the chief's choices for `forecast`. Only what was shown as unrelated may replace."""
    shown = [change["position"] for change in preview.get("unrelated", ())]
    unticked = dict.fromkeys([*shown, *preview.get("more_unrelated", ())], False)
    return unticked | dict.fromkeys(ticked, True)


def _describe_change(change: Change, position: int) -> dict[str, Any]:
    article = Article.objects.filter(key=change.key).first()
    is_secret = article is not None and is_reserved(article.pk)  # For a study.
    shown = {"marks": []} if change.outcome == Outcome.ERASED else _describe_item(change.item)
    return shown | {
        "key": change.key,
        "position": position,
        "outcome": change.outcome,
        "old": _describe_text(change.old) if change.old and not is_secret else None,
        "can_be_set_apart": change.can_be_set_apart,
    }


def _describe_item(item: Item) -> dict[str, Any]:
    shown = {"key": item.key, "marks": _marks(item)}
    if not isinstance(item, Incoming):
        return shown
    return shown | _describe_text(Content(item.title, item.body))


def _describe_text(text: Content) -> dict[str, Any]:
    opening = Truncator(" ".join(text.body.split())).chars(_OPENING_LENGTH)
    return {"title": text.title, "opening": opening, "language": Language.of(text.text).value}


def _marks(item: Item) -> list[str]:
    sent, now = item.wire_status or WireStatus(), timezone.now()
    embargo, is_unclear = sent.embargo, False
    if isinstance(item, Incoming) and (line := embargo_line_of(item)):
        embargo = end_of_line(item, line)
        is_unclear = embargo is None
    has_expired = sent.expires_at is not None and sent.expires_at <= now
    marks = {
        "urgent": isinstance(item, Incoming) and item.is_urgent,
        "embargoed": embargo is not None and embargo > now,
        "withheld": sent.status == Status.WITHHELD or is_unclear,
        "cancelled": sent.status == Status.CANCELLED or has_expired,
        "notice": not isinstance(item, Incoming),
    }
    return [mark for mark, applies in marks.items() if applies]
