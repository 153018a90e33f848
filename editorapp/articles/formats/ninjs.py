"""ninjs 1, 2 and 3, which differ in the case of their names and in how they list texts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats.nitf import from_story_html
from editorapp.articles.formats.row_placements import names_in
from editorapp.articles.formats.rows import Record
from editorapp.articles.formats.statuses import is_stop
from editorapp.articles.formats.wire import (
    WireItem,
    bound_by,
    skip_reason_for,
    split_revision,
)
from editorapp.articles.formats.words import parse_whole_number
from editorapp.articles.placements import parse_link, parse_section
from summarizer.text.markup import from_plain, from_text

_NINJS_FIELDS = {"bodies", "headlines", "descriptions", "associations", "renditions", "pubstatus"}
_NINJS_FIELDS |= {"versioncreated", "representationtype", "body_text", "body_html", "body_xhtml"}
_SECTIONS = ("section", "service", "subjects", "subject")
_SIDE_MATTER = re.compile("caption|credit|sub|short|alt", re.IGNORECASE)


def is_ninjs(fields: dict[str, Any]) -> bool:
    names = {name.lower() for name in fields}
    if names.isdisjoint(("uri", "guid")) or not names.isdisjoint(("body", "本文")):
        return False
    return not names.isdisjoint(_NINJS_FIELDS) or (
        {"uri", "type"} <= names and names.isdisjoint(("text", "content"))
    )


def parse_items(record: Record) -> Iterator[WireItem]:
    fields = _lower_keys(record.fields)
    if not _text(fields, "uri", "guid"):
        yield WireItem(fault=record.error(_('"uri" is missing, which every ninjs item must have.')))
        return
    item = _item(fields)
    yield item
    yield from _associated(fields, item)


def _associated(fields: dict[str, Any], parent: WireItem) -> Iterator[WireItem]:
    """Yield the stories in a composite, and the statuses of those that are only named."""
    is_package = _text(fields, "type") == "composite"
    for member in map(_lower_keys, _objects(fields.get("associations"))):
        own = _item(member)
        item = bound_by(own, parent) if is_package else own
        if item.skip_reason:
            continue
        if is_package and _body(member):
            yield item
        elif item.id and (is_stop(item.status) or (is_package and _is_restated(item))):
            yield replace(item, title="", body="")
        if is_package:
            yield from _associated(member, item)


def _is_restated(member: WireItem) -> bool:
    """Tell whether a member without text changes a status. A bare mention must release nothing."""
    return bool(member.is_notice and member.version) or member.embargo is not None


def _item(fields: dict[str, Any]) -> WireItem:
    uri, version = _text(fields, "uri", "guid"), _text(fields, "version")
    identifier, revision = split_revision(uri)
    if version and parse_whole_number(revision) != parse_whole_number(version):
        identifier = uri
    if re.match(r"https?://api\.ap\.org/", uri):
        identifier = uri.partition("?")[0]  # The query differs with every request.
    embargo = fields.get("embargoeduntil") or fields.get("embargoed")
    kind = _text(fields, "type")
    status = _as_text(fields.get("pubstatus")) or ""
    # A flash has its one sentence as a description. A package's only describes it.
    body = _body(fields) or (_description(fields) if kind == "text" else "")
    headlines = _ranked_texts(fields, "headlines")
    return WireItem(
        id=identifier,
        title=next(headlines, "") or from_text(_text(fields, "headline", "title")),
        body=body,
        url=parse_link(_text(fields, "url"), _text(fields, "link"), *_pages(fields)),
        section=parse_section(*(one for name in _SECTIONS for one in names_in(fields.get(name)))),
        urgency=_text(fields, "urgency"),
        status=status,
        embargo=_as_text(embargo),
        expires=_as_text(fields.get("expires")),
        note=_text(fields, "ednote"),
        version=version or revision,
        issued=_text(fields, "versioncreated", "firstcreated"),
        is_notice=bool(status) and kind != "composite",
        skip_reason=skip_reason_for(kind),
    )


def _pages(fields: dict[str, Any]) -> Iterator[str]:
    """Yield the addresses of the renditions that are web pages. The `uri` is only an id."""
    for rendition in map(_lower_keys, _objects(fields.get("renditions"))):
        if _text(rendition, "contenttype", "mimetype").startswith("text/html"):
            yield _text(rendition, "href")


def _body(fields: dict[str, Any]) -> str:
    return (
        next(_ranked_texts(fields, "bodies"), "")
        or _from_markup(_text(fields, "body_xhtml", "body_html", "body_html5", "body_nitf"))
        or from_plain(_text(fields, "body_text"))
        or from_text(_text(fields, *(name for name in fields if name.startswith("body_"))))
    )


def _description(fields: dict[str, Any]) -> str:
    older = _text(fields, "description_html", "description_xhtml", "description_text")
    return next(_ranked_texts(fields, "descriptions"), "") or from_text(older)


def _ranked_texts(fields: dict[str, Any], name: str) -> Iterator[str]:
    """Yield a list's texts, best first: the main one, and one whose markup shows paragraphs."""
    entries = [_lower_keys(entry) for entry in _objects(fields.get(name))]
    entries.sort(key=lambda e: (_text(e, "role") != "main", "ml" not in _text(e, "contenttype")))
    for entry in entries:
        kind, value = _text(entry, "contenttype"), _text(entry, "value")
        if _SIDE_MATTER.search(_text(entry, "role")) and len(entries) > 1:
            continue
        clean = _from_markup if "ml" in kind else from_plain if "plain" in kind else from_text
        if text := clean(value):
            yield text


def _from_markup(text: str) -> str:
    """Return the paragraphs of HTML, or of NITF without its headline and byline."""
    return from_story_html(text[max(0, text.find("<body.content")) :].partition("<body.end")[0])


def _objects(value: object) -> list[dict[str, Any]]:
    values = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [one for one in values if isinstance(one, dict)]


def _as_text(value: object) -> str | None:
    """Return any value but an empty one as text, so that one of the wrong type is not lost."""
    return str(value) if value else None


def _lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {name.lower(): value for name, value in fields.items()}


def _text(fields: dict[str, Any], *names: str) -> str:
    values = (fields.get(name) for name in names)
    return next((str(v) for v in values if isinstance(v, str | int | float) and v != ""), "")
