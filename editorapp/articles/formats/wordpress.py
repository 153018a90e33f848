"""WordPress posts: what its export adds to RSS, and the JSON of its REST API."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats.dates import parse_datetime
from editorapp.articles.formats.feed_entries import Entry
from editorapp.articles.formats.row_placements import names_in
from editorapp.articles.formats.wire import WireItem
from editorapp.articles.formats.words import fold, quote
from editorapp.articles.formats.xml_trees import text_at
from editorapp.articles.placements import parse_link, parse_section
from summarizer.text.markup import from_html, unescaped

# Sites give their stories types of their own, so only the types that are surely none are named.
_NOT_A_STORY = re.compile(
    r"attachment|nav_menu_item|page|revision|custom_css|customize_changeset|oembed_cache"
    r"|user_request|mw-wp-form|(?:wp_|wpcf7_|acf-|elementor_|flamingo_).*"
)


def is_exported(element: Element) -> bool:
    return element.find("post_type") is not None or element.find("post_date") is not None


def with_exported_status(item: WireItem, element: Element) -> WireItem:
    names = ("type", "password", "date", "date_gmt", "modified_gmt")
    post = {name: text_at(element, f"post_{name}") for name in names}
    return _with_status(item, post | {"status": text_at(element, "status")})


def is_post(fields: object) -> bool:
    """Tell whether a JSON value is a post, or a picture or menu item, from the REST API."""
    if not isinstance(fields, dict) or isinstance(fields.get("body"), str):
        return False
    parts = (fields.get("content"), fields.get("title"))
    return any(isinstance(part, dict) and part.keys() & {"rendered", "raw"} for part in parts)


def rest_entries(posts: Iterable[dict[str, Any]]) -> Iterator[Entry]:
    for fields in posts:
        post = {name: _rendered(value) for name, value in fields.items()}
        content = fields.get("content")
        if isinstance(content, dict) and content.get("protected"):
            post["password"] = "protected"
        link = post.get("link", "")
        item = WireItem(
            id=unescaped(post.get("guid", "")) or link or post.get("id", ""),  # As in its RSS.
            title=from_html(post.get("title", "")),
            body=from_html(post.get("content", "")) or from_html(post.get("excerpt", "")),
            url=parse_link(link),
            section=parse_section(*map(unescaped, _categories(fields))),
        )
        yield Entry(_with_status(item, post), link)


def _categories(fields: Mapping[str, Any]) -> list[str]:
    """Return the names of a post's categories. Without `?_embed`, it has only their numbers."""
    embedded = fields.get("_embedded")
    terms = embedded.get("wp:term") if isinstance(embedded, dict) else None
    return names_in(terms[0]) if isinstance(terms, list) and terms else []


def _rendered(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("rendered") or value.get("raw")
    return str(value) if isinstance(value, str | int) else ""


def _with_status(item: WireItem, post: Mapping[str, str]) -> WireItem:
    if _NOT_A_STORY.fullmatch(kind := post.get("type", "")):
        reason = format_lazy(_("its WordPress type is {type}, not a post"), type=quote(kind))
        return replace(item, issued="", skip_reason=reason)
    status = fold(post.get("status", "")) or "publish"
    date = _in_utc(post.get("date_gmt", "")) or post.get("date", "")
    modified = _in_utc(post.get("modified_gmt", ""))
    if post.get("password") and status in ("publish", "future"):
        status = "private"
    if status != "publish":  # Its date is only a plan, which may be moved, so it orders nothing.
        embargo = date if status == "future" else None
        return replace(item, status=status, embargo=embargo, issued=modified)
    # A scheduled post comes out later than it was last modified.
    times = [moment for text in (date, modified) if (moment := parse_datetime(text))]
    return replace(item, issued=max(times).isoformat() if times else item.issued or date)


def _in_utc(time: str) -> str:
    """Add the zone to a `_gmt` time. WordPress writes zeros for one that is not yet set."""
    return "" if not time or time.startswith("0000") else f"{time.removesuffix('Z')}Z"
