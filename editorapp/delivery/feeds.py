"""Summaries as JSON Feed 1.1 and as Atom. docs/feeds.md describes both."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.template.loader import render_to_string

from editorapp.delivery.models import Publisher
from editorapp.desk.models import Summary
from editorapp.drafting.models import Slot

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Feed:
    slot: Slot
    shown: Sequence[Summary]
    removed: Sequence[Summary]
    """What a reader must take down."""
    url: str
    """Of this page, without a token."""
    next_url: str | None
    corrected: Container[int]
    """The ids of the summaries that replace another text which readers could have had."""
    section: str
    """The one that it is limited to, or empty."""

    @property
    def title(self) -> str:
        return f"Tanzaku: {self.name}"

    @property
    def name(self) -> str:
        return f"{self.slot.name}/{self.section}" if self.section else self.slot.name


def as_json(feed: Feed) -> dict[str, Any]:
    slot = {"slot": feed.slot.name, "limit": feed.slot.limit, "rule": feed.slot.rule}
    return {
        "version": "https://jsonfeed.org/version/1.1",
        "title": feed.title,
        "feed_url": feed.url,
        "language": feed.slot.language,
        **({"next_url": feed.next_url} if feed.next_url else {}),
        "items": [json_item(summary, feed.corrected) for summary in feed.shown],
        "_tanzaku": slot | {"removed": [_removal(summary) for summary in feed.removed]},
    }


def as_atom(feed: Feed) -> str:
    """Render the feed as Atom. Django's generator has no plain-text content, and needs links."""
    changes = [summary.changed_at for summary in (*feed.shown, *feed.removed)]
    publisher, slot = Publisher.current(), feed.slot.name
    context = {
        "feed": feed,
        "id": publisher.feed_id(feed.name),
        "updated": _time(max(changes, default=datetime.fromtimestamp(0, UTC))),
        "entries": {
            publisher.entry_id(slot, s.article): (
                json_item(s, feed.corrected) | {"section": s.article.section}
            )
            for s in feed.shown
        },
        "removed": {publisher.entry_id(slot, s.article): _removal(s) for s in feed.removed},
    }
    return _NOT_IN_XML.sub("", render_to_string("delivery/atom.xml", context))


def json_item(summary: Summary, corrected: Container[int]) -> dict[str, Any]:
    article = summary.article
    flags = {
        "stale": bool(summary.stale_at),
        "urgent": article.is_urgent,
        "corrected": summary.pk in corrected,
    }
    return {
        "id": article.key,
        **({"url": article.url} if article.url else {}),
        "content_text": summary.text,
        "date_published": _time(summary.published_at),
        "date_modified": _time(summary.changed_at),
        "tags": [tag for tag, is_set in flags.items() if is_set],
        "_tanzaku": flags | {"section": article.section},
    }


def _removal(summary: Summary) -> dict[str, str]:
    return {"id": summary.article.key, "date_removed": _time(summary.changed_at)}


def _time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
