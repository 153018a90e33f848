"""NITF, alone or as the content of NewsML."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from editorapp.articles.formats.embargo_lines import find_embargo_line
from editorapp.articles.formats.statuses import is_stop, parse_status
from editorapp.articles.formats.wire import WireItem, split_revision
from editorapp.articles.formats.xml_trees import attribute_at
from editorapp.articles.models import Status
from editorapp.articles.placements import parse_link, parse_section
from summarizer.text.markup import from_element, from_html


def parse_items(root: Element) -> Iterator[WireItem]:
    """Yield the document, and the status that it gives to the one that it refers to."""
    item = _document(root)
    other, _ = _split_id(attribute_at(root, "head/docdata", "management-doc-idref"))
    status = attribute_at(root, "head/docdata", "management-idref-status")
    if not other or (other == item.id and item.body):  # A text replaces its own earlier one.
        yield item
        return
    is_cancellation = parse_status(item.status) == Status.CANCELLED
    if not status and (is_cancellation or not item.body):  # Its own status is meant for the other.
        yield replace(item, id=other, title="", body="", version="", is_notice=bool(item.status))
        return
    if other != item.id and (item.body or not status):
        yield item
    if status:
        embargo = None if item.body and not is_stop(status) else item.embargo
        expires = None if item.body else item.expires
        yield WireItem(
            id=other,
            status=status,
            embargo=embargo,
            expires=expires,
            issued=item.issued,
            is_notice=True,
            is_amendment=not is_stop(status) and not item.body,
        )


def _document(root: Element) -> WireItem:
    identifier, version = _split_id(attribute_at(root, "head/docdata/doc-id", "id-string"))
    title, body = parse_story(root)
    status = attribute_at(root, "head/docdata", "management-status")
    is_release = not body and parse_status(status) == Status.USABLE
    item = WireItem(
        id=identifier,
        title=title,
        body=body,
        urgency=attribute_at(root, "head/docdata/urgency", "ed-urg"),
        version=version or attribute_at(root, "head/docdata/du-key", "version"),
        issued=attribute_at(root, "head/docdata/date.issue", "norm"),
        is_notice=is_release,
        is_amendment=is_release,
    )
    return with_placement(with_docdata(item, root), root)


def with_placement(item: WireItem, content: Element) -> WireItem:
    """Return the item with the link and section that NITF in `content` gives, where it has none."""
    link = attribute_at(content, ".//head/pubdata", "ex-ref")
    section = attribute_at(content, ".//head/pubdata", "position.section")
    subject = attribute_at(content, ".//head/tobject/tobject.subject", "tobject.subject.type")
    return replace(
        item,
        url=item.url or parse_link(link),
        section=item.section or parse_section(section, subject),
    )


def with_docdata(item: WireItem, content: Element) -> WireItem:
    """Return the item with what NITF in `content` says of status and time, where it is silent."""
    if (docdata := content.find(".//head/docdata")) is None:
        return item

    def time(name: str, known: str | None) -> str | None:
        found = docdata.find(name)
        return found.get("norm", "") if known is None and found is not None else known

    return replace(
        item,
        status=item.status or attribute_at(docdata, ".", "management-status"),
        embargo=time("date.release", item.embargo),
        expires=time("date.expire", item.expires),
        note=item.note or "\n".join(note.get("info", "") for note in docdata.iterfind("ed-msg")),
    )


def parse_story(content: Element) -> tuple[str, str]:
    """Return the headline and the body of NITF, XHTML or any other content."""
    titles = (from_element(content.find(f".//{name}")) for name in ("hl1", "h1", "head/title"))
    title = next(filter(None, titles), "")
    parts = list(content.iter("body.content"))
    if not parts and content.tag != "nitf" and content.find(".//body.head") is None:
        parts = [content]
    body = "\n".join(filter(None, map(from_element, parts)))
    return title, _without_header(body, from_element(content.find(".//header")))


def from_story_html(html: str) -> str:
    """Return the paragraphs of a story in HTML, without its `<header>`."""
    start, end = html.find("<header"), html.find("</header>")
    return _without_header(from_html(html), from_html(html[start:end]) if 0 <= start < end else "")


def _without_header(body: str, header: str) -> str:
    """Remove an opening header's slug, date and headline. Its sentences and any embargo stay."""
    if not header or not body.startswith(f"{header}\n"):
        return body
    kept = [line for line in header.split("\n") if "。" in line or find_embargo_line(line, "")]
    return "\n".join([*kept, body[len(header) + 1 :]])


def _split_id(identifier: str) -> tuple[str, str]:
    """Split the version from an id. NTB's ids end in a counter, as NewsML URNs do."""
    found = re.fullmatch(r"(NTB.+)_\d\d", identifier)
    return (found[1], "") if found else split_revision(identifier)
