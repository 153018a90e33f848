"""NewsML-G2: an item, or a message of several."""

import base64
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from editorapp.articles.formats.nitf import parse_story
from editorapp.articles.formats.wire import WireItem, skip_reason_for
from editorapp.articles.formats.words import code_of
from editorapp.articles.formats.xml_trees import attribute_at, text_at
from summarizer.errors import InputError
from summarizer.text.markup import from_element, from_html, from_text
from summarizer.textfiles import decode

TEXTLESS_ITEMS = ("packageItem", "planningItem", "conceptItem", "knowledgeItem", "catalogItem")


def parse_items(root: Element) -> Iterator[WireItem]:
    if root.tag == "contentSet":
        title, body = _story(root)
        yield WireItem(title=title, body=body)
    for item in (root, *root.iterfind("itemSet/*")):
        if item.tag == "newsItem":
            yield _news_item(item)
        elif item.tag in TEXTLESS_ITEMS:
            reason = f"a {item.tag} has no text of its own"
            yield WireItem(id=item.get("guid", ""), skip_reason=reason)


def _news_item(item: Element) -> WireItem:
    skip_reason = skip_reason_for(attribute_at(item, "itemMeta/itemClass", "qcode", "uri"))
    title, body = ("", "") if skip_reason else _story(item.find("contentSet"))
    headlines = sorted(
        item.iterfind("contentMeta/headline"),
        key=lambda headline: code_of(headline.get("role", "main")) not in ("main", "headline"),
    )
    is_embargoed = item.find("itemMeta/embargoed") is not None
    return WireItem(
        id=item.get("guid", ""),
        title=next(filter(None, map(from_element, headlines)), title),
        body=body,
        urgency=text_at(item, "contentMeta/urgency"),
        status=attribute_at(item, "itemMeta/pubStatus", "qcode", "uri"),
        embargo=text_at(item, "itemMeta/embargoed") if is_embargoed else None,
        version=item.get("version", "1"),
        issued=text_at(item, "itemMeta/versionCreated"),
        is_notice=item.find("itemMeta/pubStatus") is not None
        and item.find("contentSet/*") is None
        and item.get("version", "1") != "1",
        skip_reason=skip_reason,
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
            body = from_html(text) if "html" in kind else from_text(text)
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
        raise ValueError("inlineData is not text in Base64, as it says it is.") from None
