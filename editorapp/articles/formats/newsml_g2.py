"""NewsML-G2: an item, or a message of several."""

import base64
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats.dates import earliest
from editorapp.articles.formats.nitf import (
    from_story_html,
    parse_story,
    with_docdata,
    with_placement,
)
from editorapp.articles.formats.statuses import is_stop, parse_status
from editorapp.articles.formats.wire import WireItem, bound_by, skip_reason_for
from editorapp.articles.formats.words import code_of
from editorapp.articles.formats.xml_trees import attribute_at, text_at
from editorapp.articles.placements import parse_link, parse_section
from summarizer.errors import InputError
from summarizer.text.markup import from_element, from_text
from summarizer.textfiles import decode

TEXTLESS_ITEMS = ("packageItem", "planningItem", "conceptItem", "knowledgeItem", "catalogItem")


def parse_items(root: Element) -> Iterator[WireItem]:
    if root.tag == "contentSet":
        title, body = _story(root)
        yield WireItem(title=title, body=body)
    packages = {
        member.get("residref"): _management(package)
        for package in root.iterfind("itemSet/packageItem")
        for member in package.iter("itemRef")
    }
    for item in (root, *root.iterfind("itemSet/*")):
        if item.tag == "newsItem":
            story = _news_item(item)
            yield bound_by(story, packages[story.id]) if story.id in packages else story
        elif item.tag in TEXTLESS_ITEMS:
            reason = format_lazy(_("a {kind} has no text of its own"), kind=item.tag)
            yield WireItem(id=item.get("guid", ""), skip_reason=reason)


def _news_item(item: Element) -> WireItem:
    skip_reason = skip_reason_for(attribute_at(item, "itemMeta/itemClass", "qcode", "uri"))
    title, body = ("", "") if skip_reason else _story(item.find("contentSet"))
    headlines = sorted(
        item.iterfind("contentMeta/headline"),
        key=lambda headline: code_of(headline.get("role", "main")) not in ("main", "headline"),
    )
    management = _management(item)
    story = replace(
        management,
        title=next(filter(None, map(from_element, headlines)), title),
        body=body,
        url=parse_link(*_pages(item)),
        section=parse_section(*_topics(item)),
        urgency=text_at(item, "contentMeta/urgency"),
        is_notice=item.find("contentSet/*") is None and management.version != "1",
        skip_reason=skip_reason,
    )
    return with_placement(with_docdata(story, item), item)


def _pages(item: Element) -> Iterator[str]:
    """Yield the addresses at which the story itself can be read."""
    for link in item.iterfind("itemMeta/link"):
        if code_of(link.get("rel", "")) in ("canonical", "alternate"):
            yield link.get("href", "")
    for content in item.iterfind("contentSet/remoteContent"):
        if content.get("contenttype", "").startswith("text/html"):
            yield content.get("href", "")


def _topics(item: Element) -> Iterator[str]:
    """Yield the names of the subjects, the best for a section first. People and places are none."""
    for kind in ("section", "category", "abstract", ""):
        for subject in item.iterfind("contentMeta/subject"):
            if code_of(subject.get("type", "")) == kind:
                yield text_at(subject, "name")


def _management(item: Element) -> WireItem:
    """Return what any kind of item says of its version, status and times."""
    status = attribute_at(item, "itemMeta/pubStatus", "qcode", "uri", "literal")
    signals = (attribute_at(one, ".", "qcode", "uri") for one in item.iterfind("itemMeta/signal"))
    # Most signals, such as "update", are not about the status.
    stop = next((one for one in signals if parse_status(one) and is_stop(one)), "")
    is_embargoed = item.find("itemMeta/embargoed") is not None
    return WireItem(
        id=item.get("guid", ""),
        status=status if is_stop(status) else stop or status,
        embargo=text_at(item, "itemMeta/embargoed") if is_embargoed else None,
        expires=earliest(text_at(one, ".") for one in item.iterfind("itemMeta/expires")),
        note="\n".join(map(from_element, item.iterfind("itemMeta/edNote"))),
        version=item.get("version", "1"),
        issued=text_at(item, "itemMeta/versionCreated"),
    )


def _story(renditions: Element | None) -> tuple[str, str]:
    """Return the headline and body of the first rendition with text. They all say the same."""
    for content in [] if renditions is None else renditions:
        kind = content.get("contenttype", "text/plain").lower()
        title = body = ""
        if content.tag == "inlineXML":
            title, body = parse_story(content)
        elif content.tag == "inlineData" and (kind.startswith("text") or "html" in kind):
            text = _inline_text(content)
            body = from_story_html(text) if "html" in kind else from_text(text)
        if body:
            return title, body
    return "", ""


def _inline_text(content: Element) -> str:
    text = content.text or ""
    if "base64" not in attribute_at(content, ".", "encoding", "encodinguri").lower():
        return text
    try:
        return decode(base64.b64decode(text), Path())
    except (ValueError, InputError):
        raise ValueError(_("inlineData is not text in Base64, as it says it is.")) from None
