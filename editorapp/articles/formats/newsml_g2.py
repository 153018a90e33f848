"""NewsML-G2: an item, or a message of several."""

import base64
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from editorapp.articles.formats.nitf import story_in
from editorapp.articles.formats.sendings import code_in
from editorapp.articles.formats.wire import WireItem, unless_text
from editorapp.articles.formats.xml_trees import attribute_at, text_at
from summarizer.errors import InputError
from summarizer.text.markup import from_element, from_html, from_text
from summarizer.textfiles import decode

ITEMS = ("newsItem", "packageItem", "planningItem", "conceptItem", "knowledgeItem", "catalogItem")


def items_in(root: Element) -> Iterator[WireItem]:
    if root.tag == "contentSet":
        title, body = _story(root)
        yield WireItem(title=title, body=body)
    for item in (root, *root.iterfind("itemSet/*")):
        if item.tag == "newsItem":
            yield _news_item(item)
        elif item.tag in ITEMS:
            yield WireItem(id=item.get("guid", ""), left_out=f"a {item.tag} has no text of its own")


def _news_item(item: Element) -> WireItem:
    left_out = unless_text(attribute_at(item, "itemMeta/itemClass", "qcode", "uri"))
    title, body = ("", "") if left_out else _story(item.find("contentSet"))
    headlines = sorted(
        item.iterfind("contentMeta/headline"),
        key=lambda headline: code_in(headline.get("role", "main")) not in ("main", "headline"),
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
        left_out=left_out,
    )


def _story(renditions: Element | None) -> tuple[str, str]:
    """They all say the same, so the first with text will do."""
    for content in [] if renditions is None else renditions:
        kind = content.get("contenttype", "text/plain").lower()
        title = body = ""
        if content.tag == "inlineXML":
            title, body = story_in(content)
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
