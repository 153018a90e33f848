"""NewsML 1, the usual wire format in Japan."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats.newsml1_management import managed_items
from editorapp.articles.formats.nitf import parse_story, with_placement
from editorapp.articles.formats.wire import WireItem, is_text
from editorapp.articles.formats.words import fold
from editorapp.articles.formats.xml_trees import attribute_at, text_at
from editorapp.articles.placements import parse_link, parse_section
from summarizer.text.markup import from_element

# Each agency has its own vocabulary of roles.
_BODY = re.compile("main|body|article|story|lead|本文|本記|記事|リード|前文")
_SIDE_MATTER = re.compile(
    "caption|photo|picture|image|graphic|video|audio|thumbnail|preview|quicklook|logo|stylesheet"
    "|contact|headline|abstract|summary|byline|supporting|sidebar"
    "|写真|画像|絵解き|キャプション|見出し|要約"
)
_LEAD = re.compile("lead|リード|前文")
_HEADLINE = ("headline", "見出し")
_SECOND_STORY = _("only the first story of a NewsItem is read")


class _Part(NamedTuple):
    headline: str
    text: str
    is_main: bool
    is_lead: bool


def parse_items(root: Element) -> Iterator[WireItem]:
    sent = text_at(root, "NewsEnvelope/DateAndTime")
    for element in root.iter("NewsItem"):
        stories = _stories(element)
        title, body = stories[0] if stories else ("", "")
        for item in managed_items(element, title, body, sent):
            yield _placed(item, element) if item.body else item
        for title, _body in stories[1:]:
            yield WireItem(title=title, skip_reason=_SECOND_STORY)


def _placed(item: WireItem, element: Element) -> WireItem:
    """Return the item with its link and section. Each agency has its own names for them.

    A `Genre` is no section, but a kind of text, such as "Analysis".
    """
    properties = {
        fold(one.get("FormalName", "")): one.get("Value", "")
        for one in reversed(element.findall(".//Property"))
    }
    subject = _formal_name(element, ".//DescriptiveMetadata/SubjectCode/Subject")
    url = parse_link(properties.get("url", ""), properties.get("link", ""))
    section = parse_section(properties.get("section", ""), properties.get("category", ""))
    item = with_placement(replace(item, url=url, section=section), element)
    return replace(item, section=item.section or parse_section(subject))


def _stories(item: Element) -> list[tuple[str, str]]:
    parts = [part for c in item.iterfind("NewsComponent") for part in _parts(c, "", False)]
    has_main = any(part.is_main for part in parts)
    stories: dict[str, list[str]] = {}
    parts = [part for part in parts if part.is_main or not has_main]
    for index, part in enumerate(parts):
        # A lead belongs to the text that follows it, even if that has a headline of its own.
        owner = parts[index + 1] if part.is_lead and index + 1 < len(parts) else part
        stories.setdefault(owner.headline, []).append(part.text)
    return [(headline, "\n".join(dict.fromkeys(texts))) for headline, texts in stories.items()]


def _parts(component: Element, headline: str, is_main: bool) -> list[_Part]:
    role = fold(_formal_name(component, "Role"))
    if _SIDE_MATTER.search(role):
        return []
    is_main = bool(_BODY.search(role)) if role else is_main
    headline = _headline(component) or headline
    found = [_parts(child, headline, is_main) for child in component.iterfind("NewsComponent")]
    contents = component.findall("ContentItem")
    if contents and not is_text(_medium(contents[0])):
        return []  # A picture, so any text with it is its caption.
    for content in contents:
        data = content.find("DataContent")
        if data is not None and is_text(_medium(content)):
            title, text = parse_story(data)
            if text:
                found.append([_Part(headline or title, text, is_main, bool(_LEAD.search(role)))])
    found = [parts for parts in found if parts]
    has_choice = component.find("BasisForChoice") is not None
    if has_choice or component.get("EquivalentsList") == "yes":
        found = sorted(found, key=lambda parts: not parts[0].is_main)[:1]
    return [part for parts in found for part in parts]


def _headline(component: Element) -> str:
    lines = component.findall("NewsLines/HeadLine") + [
        data
        for child in component.iterfind("NewsComponent")
        if fold(_formal_name(child, "Role")) in _HEADLINE
        for data in child.iterfind("ContentItem/DataContent")
    ]
    return next(filter(None, map(from_element, lines)), "")


def _medium(content: Element) -> str:
    mime_type = _formal_name(content, "MimeType")
    return _formal_name(content, "MediaType") or mime_type.partition("/")[0]


def _formal_name(element: Element, path: str) -> str:
    return attribute_at(element, path, "FormalName")
