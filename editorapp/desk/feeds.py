"""Summaries as JSON Feed 1.1 and as Atom. docs/feeds.md describes both."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from editorapp.desk.models import Summary
from editorapp.drafting.models import Slot

_NAMESPACES = {
    "xmlns": "http://www.w3.org/2005/Atom",
    "xmlns:at": "http://purl.org/atompub/tombstones/1.0",
    "xmlns:tanzaku": "urn:tanzaku:feed:1",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Feed:
    slot: Slot
    shown: Sequence[Summary]
    removed: Sequence[Summary]
    """What a reader must take down."""
    next_url: str | None

    @property
    def title(self) -> str:
        return f"Tanzaku: {self.slot.name}"


def as_json(feed: Feed) -> dict[str, Any]:
    items = [
        {
            "id": summary.article.key,
            "content_text": summary.text,
            "date_published": _time(summary.published_at),
            "date_modified": _time(summary.changed_at),
            "tags": _tags(summary),
            "_tanzaku": {"stale": bool(summary.stale_at), "urgent": summary.article.is_urgent},
        }
        for summary in feed.shown
    ]
    removed = [{"id": s.article.key, "date_removed": _time(s.changed_at)} for s in feed.removed]
    slot = {"slot": feed.slot.name, "limit": feed.slot.limit, "rule": feed.slot.rule}
    return {
        "version": "https://jsonfeed.org/version/1.1",
        "title": feed.title,
        "language": feed.slot.language,
        **({"next_url": feed.next_url} if feed.next_url else {}),
        "items": items,
        "_tanzaku": slot | {"removed": removed},
    }


def as_atom(feed: Feed) -> bytes:
    """Django's own generator has no plain-text content, and no entry without a link."""
    root = Element("feed", _NAMESPACES | {"xml:lang": feed.slot.language})
    changes = [summary.changed_at for summary in (*feed.shown, *feed.removed)]
    updated = _time(max(changes, default=datetime.fromtimestamp(0, UTC)))
    _add(root, {"id": _urn(feed.slot.name), "title": feed.title, "updated": updated})
    _add(SubElement(root, "author"), {"name": "Tanzaku"})
    if feed.next_url:
        SubElement(root, "link", rel="next", href=feed.next_url)
    for summary in feed.removed:
        urn = _urn(feed.slot.name, summary.article.key)
        gone = SubElement(root, "at:deleted-entry", ref=urn, when=_time(summary.changed_at))
        _add(gone, {"tanzaku:article": summary.article.key})
    for summary in feed.shown:
        entry = SubElement(root, "entry")
        _add(
            entry,
            {
                "id": _urn(feed.slot.name, summary.article.key),
                "title": summary.text,
                "content": summary.text,
                "published": _time(summary.published_at),
                "updated": _time(summary.changed_at),
                "tanzaku:article": summary.article.key,
            },
        )
        for tag in _tags(summary):
            SubElement(entry, "category", term=tag)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _add(parent: Element, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        SubElement(parent, name).text = _NOT_IN_XML.sub("", text)


def _tags(summary: Summary) -> list[str]:
    flags = {"stale": summary.stale_at, "urgent": summary.article.is_urgent}
    return [tag for tag, is_set in flags.items() if is_set]


def _urn(*names: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, "/".join(("urn:tanzaku:feed", *names))).urn


def _time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
