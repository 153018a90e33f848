"""NITF, alone or as the content of NewsML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from editorapp.articles.formats.statuses import parse_status
from editorapp.articles.formats.wire import WireItem, split_revision
from editorapp.articles.formats.xml_trees import attribute_at
from editorapp.articles.models import Status
from summarizer.text.markup import from_element


def parse_items(root: Element) -> Iterator[WireItem]:
    identifier, version = _split_id(attribute_at(root, "head/docdata/doc-id", "id-string"))
    issued = attribute_at(root, "head/docdata/date.issue", "norm")
    release = root.find("head/docdata/date.release")
    title, body = parse_story(root)
    yield WireItem(
        id=identifier,
        title=title,
        body=body,
        urgency=attribute_at(root, "head/docdata/urgency", "ed-urg"),
        status=attribute_at(root, "head/docdata", "management-status"),
        embargo=None if release is None else release.get("norm", ""),
        version=version or attribute_at(root, "head/docdata/du-key", "version"),
        issued=issued,
    )
    other, _ = _split_id(attribute_at(root, "head/docdata", "management-doc-idref"))
    status = attribute_at(root, "head/docdata", "management-idref-status")
    is_replaced = other == identifier and body
    if other and not is_replaced and parse_status(status) in (Status.CANCELLED, Status.WITHHELD):
        yield WireItem(id=other, status=status, issued=issued)


def parse_story(content: Element) -> tuple[str, str]:
    """Return the headline and the body of NITF, XHTML or any other content."""
    titles = (from_element(content.find(f".//{name}")) for name in ("hl1", "h1", "head/title"))
    title = next(filter(None, titles), "")
    parts = list(content.iter("body.content"))
    if not parts and content.tag != "nitf" and content.find(".//body.head") is None:
        parts = [content]
    return title, "\n".join(filter(None, map(from_element, parts)))


def _split_id(identifier: str) -> tuple[str, str]:
    """Split the version from an id. NTB's ids end in a counter, as NewsML URNs do."""
    found = re.fullmatch(r"(NTB.+)_\d\d", identifier)
    return (found[1], "") if found else split_revision(identifier)
