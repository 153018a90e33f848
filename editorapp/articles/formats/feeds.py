"""RSS 1.0 and 2.0, Atom and JSON Feed."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from editorapp.articles.formats.wire import WireItem
from editorapp.articles.formats.xml_trees import attribute_at, text_at
from summarizer.text.markup import from_element, from_html, from_plain

_MEDIA_STATUSES = {"deleted": "canceled", "blocked": "withheld"}


def rss_items(root: Element) -> Iterator[WireItem]:
    site = text_at(root, "channel/link")
    items = (*root.iterfind("channel/item"), *root.iterfind("item"))
    links = Counter(text_at(item, "link") for item in items) + Counter([site])
    for item in items:
        link = text_at(item, "link")
        if link and links[link] > 1:  # As when every item links to the front page.
            link += f"#{text_at(item, 'title', 'dc_title', 'description')}"
        identifier = text_at(item, "guid") or item.get("about") or link
        state = attribute_at(item, "media_status", "state") or text_at(item, "media_status")
        yield WireItem(
            id=_unique_id(identifier, site),
            title=_html_at(item, "title", "dc_title"),
            body=_html_at(item, "encoded", "description", "dc_description"),
            status=_MEDIA_STATUSES.get(state, ""),
            issued=text_at(item, "updated", "modified", "lastUpdate", "pubDate", "dc_date"),
        )


def atom_items(root: Element) -> Iterator[WireItem]:
    site = _link(root)
    for entry in [root] if root.tag == "entry" else root:
        if entry.tag == "deleted-entry":  # RFC 6721
            identifier = _unique_id(entry.get("ref", ""), site)
            yield WireItem(id=identifier, status="canceled", issued=entry.get("when", ""))
        elif entry.tag == "entry":
            yield WireItem(
                id=_unique_id(text_at(entry, "id") or _link(entry), site),
                title=_atom_text(entry.find("title")),
                body=_atom_text(entry.find("content")) or _atom_text(entry.find("summary")),
                status="withheld" if text_at(entry, "control/draft") == "yes" else "",
                issued=text_at(entry, "updated", "modified", "published"),
            )


def json_feed_items(feed: dict[str, Any]) -> Iterator[WireItem]:
    items = feed.get("items")
    if not isinstance(items, list):
        raise ValueError('the feed has no list of "items".')
    for item in items:
        if not isinstance(item, dict):
            raise ValueError("expected a JSON object.")
        texts = {key: str(value) for key, value in item.items() if isinstance(value, str | int)}
        yield WireItem(
            id=_unique_id(texts.get("id") or texts.get("url", ""), str(feed.get("home_page_url"))),
            title=from_plain(texts.get("title", "")),
            body=from_html(texts.get("content_html", ""))
            or from_plain(texts.get("content_text") or texts.get("summary", "")),
            issued=texts.get("date_modified") or texts.get("date_published", ""),
        )


def _unique_id(identifier: str, site: str) -> str:
    """Put the site's host before a bare number, since another feed may have an item 123 too."""
    host = re.match(r"https?://([^/?#]{1,100})", site)
    return f"{host[1]}:{identifier}" if host and identifier.isdecimal() else identifier


def _link(element: Element) -> str:
    links = (e for e in element.iterfind("link") if e.get("rel", "alternate") == "alternate")
    return next((link.get("href", "") for link in links), "")


def _html_at(item: Element, *names: str) -> str:
    elements = (element for name in names for element in item.iterfind(name))
    texts = (from_element(e) if len(e) else from_html(e.text or "") for e in elements)
    return next(filter(None, texts), "")


def _atom_text(element: Element | None) -> str:
    if element is None:
        return ""
    kind = element.get("type", "text").lower()
    if len(element):
        return from_element(element)
    if "html" in kind:
        return from_html(element.text or "")
    return from_plain(element.text or "") if kind.startswith("text") else ""  # Else it is Base64.
