"""Whose ids are whose. An item's id belongs to the source that sent it.

An article takes the item's id as its key if that is free, and otherwise the id with a suffix.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import Q
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats.words import quote
from editorapp.articles.incoming import Incoming, Item, ParseResult, StrOrPromise
from editorapp.articles.keys import OF_SOURCE, fit_key
from editorapp.articles.known import read_known
from editorapp.articles.likeness import is_unrelated
from editorapp.articles.matching import match, possible_keys, read_openings, story_in, with_key
from editorapp.articles.models import Revision
from editorapp.articles.outcomes import Outcome
from editorapp.articles.pacing import batches
from editorapp.core.locks import exclusive
from editorapp.core.outbound.addresses import Target
from editorapp.sources.models import Origin, PolledItem, Source

_LOCK = "polled ids"
_QUERY_SIZE = 500
_WIRE_ID = re.compile("urn[:-]newsml[:-]", re.IGNORECASE)
"""It names one story, whoever passes it on."""
_URI = re.compile("urn:|tag:|https?://", re.IGNORECASE)


class Claimed(NamedTuple):
    items: list[Item]
    """Under their articles' keys."""
    rows: dict[str, PolledItem]
    """By those keys."""
    notes: list[StrOrPromise]


def claim_ids(source: Source, parsed: ParseResult) -> Claimed:
    """Return the items under the keys of their articles, and record each id that is new."""
    origin = _origin_of(source)
    ids = possible_keys(parsed)
    rows = _read_rows(origin, list(ids))
    keys = {one: rows[one].key if one in rows else one for one in ids}
    openings = read_openings(keys.values())
    items = match(parsed, {one: openings[key] for one, key in keys.items() if key in openings})
    notes: list[StrOrPromise] = []
    for batch in batches([item for item in items if item.key not in rows], lambda: False):
        stories = {item.key for item in batch if story_in(item)}
        for row in _claim(origin, batch):
            rows[row.sent_id] = row
            if row.key != row.sent_id and row.sent_id in stories:
                template = _("Another article has the id {id}, so this one is stored as {key}.")
                notes.append(format_lazy(template, id=quote(row.sent_id), key=quote(row.key)))
    own = [rows[item.key] for item in items]
    keyed = [with_key(item, row.key) for item, row in zip(items, own, strict=True)]
    return Claimed(keyed, {row.key: row for row in own}, notes)


def record_texts(claimed: Claimed, outcomes: Mapping[str, Outcome]) -> None:
    """Remember the text that the source now has for each item."""
    changed = []
    for item in claimed.items:
        row, is_taken = claimed.rows[item.key], outcomes[item.key] != Outcome.EARLIER
        if is_taken and isinstance(item, Incoming) and row.checksum != item.checksum:
            row.checksum = item.checksum
            changed.append(row)
    for start in range(0, len(changed), _QUERY_SIZE):
        PolledItem.objects.bulk_update(changed[start : start + _QUERY_SIZE], ["checksum"])


@exclusive(_LOCK)
def _origin_of(source: Source) -> Origin:
    """Return the source's origin. A new source takes that of a removed one that it resembles."""
    source.save_progress()  # It may have been changed or removed meanwhile.
    target = Target.of(source.url)
    address = hashlib.sha256(f"{target.authority}{target.path}".encode()).hexdigest()
    free = Origin.objects.filter(source=None).order_by("-pk")
    origin = (
        Origin.objects.filter(source=source).first()
        or free.filter(address=address).first()
        or free.filter(name=source.name).first()
        or Origin()
    )
    origin.source, origin.name, origin.address = source, source.name, address
    origin.save()
    return origin


def _read_rows(origin: Origin, ids: list[str]) -> dict[str, PolledItem]:
    return {
        row.sent_id: row
        for start in range(0, len(ids), _QUERY_SIZE)
        for row in origin.items.filter(sent_id__in=ids[start : start + _QUERY_SIZE])
    }


@exclusive(_LOCK)
def _claim(origin: Origin, items: Sequence[Item]) -> list[PolledItem]:
    """Record which article each new id means. docs/sources.md has the rules as a table."""
    ids = [item.key for item in items]
    owned = set(PolledItem.objects.filter(key__in=ids).values_list("key", flat=True))
    openings, known = read_openings(ids), read_known(items)
    inherited = _stored_before_origins(origin, list(openings))
    rows = []
    for item in items:
        sent, story, old = item.key, story_in(item), openings.get(item.key)
        is_uri = bool(_URI.match(sent))
        may_be_ours = sent not in owned and (sent in inherited or is_uri)
        if _WIRE_ID.match(sent):
            keeps_id = True
        elif known[sent].is_erased:  # There is no text to compare with.
            is_copy = isinstance(item, Incoming) and item.checksum in known[sent].checksums
            keeps_id = may_be_ours or is_uri or is_copy
        elif old is None:  # Another source may have sent its cancellation first.
            keeps_id = sent not in owned or is_uri
        elif story is None:  # To miss a cancellation is the worse mistake.
            keeps_id = may_be_ours or is_uri
        else:
            is_copy = isinstance(item, Incoming) and item.checksum in known[sent].checksums
            keeps_id = (may_be_ours or is_copy) and not is_unrelated(story, old)
        key = sent if keeps_id else fit_key(f"{sent}{OF_SOURCE}{origin.pk}")
        rows.append(PolledItem(origin=origin, sent_id=sent, key=key))
    PolledItem.objects.bulk_create(rows, ignore_conflicts=True)  # A poll may have overtaken this.
    return list(origin.items.filter(sent_id__in=ids))


def _stored_before_origins(origin: Origin, keys: list[str]) -> set[str]:
    if origin.shared_until is None:
        return set()
    first = Q(number=1, received_at__lte=origin.shared_until)
    stored = Revision.objects.filter(first, article__key__in=keys)
    return set(stored.values_list("article__key", flat=True))
