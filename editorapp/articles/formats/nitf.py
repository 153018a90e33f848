"""NITF, alone or as the content of NewsML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from editorapp.articles.formats.sendings import status_in
from editorapp.articles.formats.wire import WireItem, without_revision
from editorapp.articles.formats.xml_trees import attribute_at
from editorapp.articles.models import Status
from summarizer.text.markup import from_element


def items_in(root: Element) -> Iterator[WireItem]:
    identifier, version = _identity(attribute_at(root, "head/docdata/doc-id", "id-string"))
    issued = attribute_at(root, "head/docdata/date.issue", "norm")
    release = root.find("head/docdata/date.release")
    title, body = story_in(root)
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
    other, _ = _identity(attribute_at(root, "head/docdata", "management-doc-idref"))
    status = attribute_at(root, "head/docdata", "management-idref-status")
    is_replaced = other == identifier and body
    if other and not is_replaced and status_in(status) in (Status.CANCELLED, Status.WITHHELD):
        yield WireItem(id=other, status=status, issued=issued)


def story_in(content: Element) -> tuple[str, str]:
    """The headline and the body, from NITF, XHTML or any other content."""
    titles = (from_element(content.find(f".//{name}")) for name in ("hl1", "h1", "head/title"))
    title = next(filter(None, titles), "")
    parts = list(content.iter("body.content"))
    if not parts and content.tag != "nitf" and content.find(".//body.head") is None:
        parts = [content]
    return title, "\n".join(filter(None, map(from_element, parts)))


def _identity(identifier: str) -> tuple[str, str]:
    """NTB, like those who send a NewsML URN, counts the versions at the end of the id."""
    found = re.fullmatch(r"(NTB.+)_\d\d", identifier)
    return (found[1], "") if found else without_revision(identifier)
