"""NewsML 1, the usual wire format in Japan."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from editorapp.articles.formats.nitf import parse_story
from editorapp.articles.formats.statuses import parse_status
from editorapp.articles.formats.wire import WireItem, is_text, split_revision
from editorapp.articles.formats.words import fold
from editorapp.articles.formats.xml_trees import attribute_at, text_at
from editorapp.articles.models import Status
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
_PATCH = "it is a patch to an earlier text, and only whole texts are read"


class _Part(NamedTuple):
    headline: str
    text: str
    is_main: bool
    is_lead: bool


def parse_items(root: Element) -> Iterator[WireItem]:
    for element in root.iter("NewsItem"):
        stories = _stories(element)
        title, body = stories[0] if stories else ("", "")
        item = _wire_item(element, title, body)
        yield from _apply_instruction(element, item)
        for title, _ in stories[1:]:
            yield WireItem(title=title, skip_reason="only the first story of a NewsItem is read")


def _wire_item(element: Element, title: str, body: str) -> WireItem:
    def part(name: str) -> str:
        return text_at(element, f"Identification/NewsIdentifier/{name}")

    identifier, version = split_revision(part("PublicIdentifier"))
    if part("NewsItemId"):
        identifier = f"urn:newsml:{part('ProviderId')}:{part('DateId')}:{part('NewsItemId')}"
    status, embargo = _formal_name(element, "NewsManagement/Status"), None
    for change in element.iterfind("NewsManagement/StatusWillChange"):
        is_release = parse_status(_formal_name(change, "FutureStatus")) == Status.USABLE
        if is_release and parse_status(status) != Status.CANCELLED:
            status, embargo = "embargoed", text_at(change, "DateAndTime")
    update = attribute_at(element, "Identification/NewsIdentifier/RevisionId", "Update")
    is_patch = element.find("Update") is not None and parse_status(status) in (None, Status.USABLE)
    return WireItem(
        id=identifier,
        title=title,
        body=body,
        urgency=_formal_name(element, "NewsManagement/Urgency"),
        status=status,
        embargo=embargo,
        version=part("RevisionId") or version,
        issued=text_at(element, "NewsManagement/ThisRevisionCreated", "*/FirstCreated"),
        is_notice=update == "A",  # It replaces the NewsManagement alone.
        skip_reason=_PATCH if is_patch else "",
    )


def _apply_instruction(element: Element, item: WireItem) -> Iterator[WireItem]:
    """Yield the item as its instruction leaves it, or the associated items that it stops."""
    names = [_formal_name(element, "NewsManagement/Instruction")]
    if not item.body:  # With a text, it is the correction that takes those revisions' place.
        names.append(_formal_name(element, "NewsManagement/Instruction/RevisionStatus/Status"))
    stops = (Status.CANCELLED, Status.WITHHELD)
    stop = next((name for name in names if parse_status(name) in stops), "")
    is_cancelled = parse_status(item.status) == Status.CANCELLED
    links = element.iterfind("NewsManagement/AssociatedWith[@NewsItem]")
    others = [split_revision(link.attrib["NewsItem"])[0] for link in links]
    # A later revision is about itself, and its associations are only related stories.
    is_first = item.version in ("", "1") and item.id not in others
    if others and is_first and (stop or (is_cancelled and not item.body)):
        for other in others:
            yield WireItem(id=other, status=stop or item.status, issued=item.issued)
        if is_cancelled:
            yield item
    elif stop and not is_cancelled:
        yield replace(item, status=stop, embargo=None, skip_reason="")
    else:
        yield item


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
