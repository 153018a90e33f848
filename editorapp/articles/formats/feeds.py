"""RSS 1.0 and 2.0, Atom and JSON Feed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats import wordpress
from editorapp.articles.formats.columns import field_of
from editorapp.articles.formats.feed_entries import Entry
from editorapp.articles.formats.row_placements import names_in
from editorapp.articles.formats.statuses import is_stop, parse_status
from editorapp.articles.formats.wire import WireItem
from editorapp.articles.formats.words import fold
from editorapp.articles.formats.xml_trees import attribute_at, text_at
from editorapp.articles.models import Status
from editorapp.articles.placements import parse_link, parse_section
from summarizer.text.markup import from_element, from_html, from_plain

_MEDIA_STATUSES = {"active": "", "deleted": "canceled", "blocked": "withheld"}
_DRAFT_STATUSES = {"no": "", "yes": "withheld"}
_NO_TIME = ("", "false", "0", "no", "none", "なし")


def rss_entries(root: Element) -> Iterator[Entry]:
    site = text_at(root, "channel/link")
    elements = (*root.iterfind("channel/item"), *root.iterfind("item"))
    links = Counter(text_at(element, "link") for element in elements) + Counter([site])
    for element in elements:
        link, guid = text_at(element, "link"), text_at(element, "guid") or element.get("about")
        item = WireItem(
            id=_unique_id(guid or link, site),
            title=_html_at(element, "title", "dc_title"),
            body=_html_at(element, "encoded", "description", "dc_description"),
            url=parse_link("" if link == site else link, _permalink(element)),
            section=parse_section(*_categories(element)),
            issued=text_at(element, "updated", "modified", "lastUpdate", "pubDate", "dc_date"),
        )
        if wordpress.is_exported(element):
            item = wordpress.with_exported_status(item, element)
        item = _with_status(item, _words_in(element))
        label = text_at(element, "title", "dc_title", "description")
        yield Entry(item, link, label, shares_link=not guid and links[link] > 1)


def atom_entries(root: Element) -> Iterator[Entry]:
    site = _link(root)
    for element in [root] if root.tag == "entry" else root:
        if element.tag == "deleted-entry":  # RFC 6721
            identifier = _unique_id(element.get("ref", ""), site)
            yield Entry(WireItem(id=identifier, status="canceled", issued=element.get("when", "")))
        elif element.tag == "entry":
            item = WireItem(
                id=_unique_id(text_at(element, "id") or _link(element), site),
                title=_atom_text(element.find("title")),
                body=_atom_text(element.find("content")) or _atom_text(element.find("summary")),
                url=parse_link(_link(element)),
                section=parse_section(attribute_at(element, "category", "label", "term")),
                issued=text_at(element, "updated", "modified", "published"),
            )
            yield Entry(_with_status(item, _words_in(element)), _link(element))


def json_feed_entries(feed: dict[str, Any]) -> Iterator[Entry]:
    objects = feed.get("items")
    if not isinstance(objects, list):
        raise ValueError(_('the feed has no list of "items".'))
    for fields in objects:
        if not isinstance(fields, dict):
            raise ValueError(_("expected a JSON object."))
        texts = _texts_in(fields)
        item = WireItem(
            id=_unique_id(texts.get("id") or texts.get("url", ""), str(feed.get("home_page_url"))),
            title=from_plain(texts.get("title", "")),
            body=from_html(texts.get("content_html", ""))
            or from_plain(texts.get("content_text") or texts.get("summary", "")),
            url=parse_link(texts.get("url", "")),
            section=parse_section(texts.get("section", ""), *names_in(fields.get("tags"))),
            issued=texts.get("date_modified") or texts.get("date_published", ""),
        )
        extensions = [v for k, v in fields.items() if k.startswith("_") and isinstance(v, dict)]
        words = [pair for holder in (fields, *extensions) for pair in _texts_in(holder).items()]
        yield Entry(_with_status(item, words), texts.get("url", ""))


def _texts_in(fields: Mapping[str, Any]) -> dict[str, str]:
    return {name: str(value) for name, value in fields.items() if isinstance(value, str | int)}


def _words_in(element: Element) -> list[tuple[str, str]]:
    """Return the name and the value of each child that could tell of a status or a time."""
    children = (*element, *element.iterfind("control/draft"))
    return [(child.tag, _value_of(child)) for child in children]


def _value_of(element: Element) -> str:
    other_attribute = next(iter(element.attrib.values()), "")
    return element.get("state") or text_at(element, ".") or other_attribute


def _with_status(item: WireItem, words: list[tuple[str, str]]) -> WireItem:
    """Add what the feed's extensions say. A word that is unknown here goes on as it is."""
    statuses, embargo, expires = [item.status], item.embargo, None
    for name, value in words:
        if name == "media_status":
            statuses.append(_MEDIA_STATUSES.get(fold(value), value))
        elif name == "draft":  # RFC 5023
            statuses.append(_DRAFT_STATUSES.get(fold(value), value))
        elif name in ("valid", "available") and value:  # Dublin Core
            embargo, expires = _period(value)
        elif field_of(name) == "status":
            statuses.append(value)
        elif field_of(name) == "embargo" and fold(value) not in _NO_TIME:
            embargo = value
        elif field_of(name) == "expires" and fold(value) not in _NO_TIME:
            expires = value
    stops = [word for word in statuses if is_stop(word)]
    kills = [word for word in stops if parse_status(word) == Status.CANCELLED]
    return replace(item, status=next(iter(kills or stops), ""), embargo=embargo, expires=expires)


def _period(text: str) -> tuple[str | None, str | None]:
    """Return the start and the end of `start=…; end=…`. Any other text is a start."""
    limits = dict(re.findall(r"\b(start|end) *= *([^;]+)", text))
    return (limits.get("start"), limits.get("end")) if limits else (text, None)


def _unique_id(identifier: str, site: str) -> str:
    """Put the site's host before a bare number, since another feed may have an item 123 too."""
    host = re.match(r"https?://([^/?#]{1,100})", site)
    return f"{host[1]}:{identifier}" if host and identifier.isdecimal() else identifier


def _permalink(item: Element) -> str:
    """Return an RSS item's guid, which is its address unless it says otherwise."""
    is_permalink = attribute_at(item, "guid", "isPermaLink").lower() != "false"
    return text_at(item, "guid") if is_permalink else ""


def _categories(item: Element) -> Iterator[str]:
    """Yield an RSS item's categories. WordPress's export has tags and formats among them."""
    for name in ("section", "category", "dc_subject"):
        for category in item.iterfind(name):
            if category.get("domain") not in ("post_tag", "post_format"):
                yield from_html(text_at(category, "."))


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
