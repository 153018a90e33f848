"""What the beat does with an upload: reads it for the preview, and again to store it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_noop

from editorapp.articles.formats.limits import MAX_ITEMS
from editorapp.articles.formats.reading import read
from editorapp.articles.incoming import Incoming, Item, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import Status
from editorapp.sources import claims, uploads
from editorapp.sources.models import Upload
from summarizer.errors import InputError

_SHOWN = 5
_OPENING = 120
_STRETCH = 1000
"""Items between two checkpoints."""
_MAX_CHARACTERS = 100_000_000
"""In all the files together, since each of a hundred small workbooks may unpack to a large one."""


@dataclass
class _Contents:
    items: list[Item] = field(default_factory=list)
    formats: set[str] = field(default_factory=set)
    skipped: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def to_preview() -> QuerySet[Upload]:
    return Upload.objects.filter(state=Upload.State.READING).order_by("pk")


def to_store() -> QuerySet[Upload]:
    return Upload.objects.filter(state=Upload.State.IMPORTING).order_by("pk")


def preview(upload: Upload) -> None:
    contents = _read(upload)
    found = {
        "format": ", ".join(sorted(contents.formats)),
        "total": len(contents.items),
        "skipped": claims.listed(contents.skipped),
        "skipped_count": len(contents.skipped),
        "faults": [claims.storable(fault) for fault in contents.faults],
    }
    if contents.items:
        claims.release(upload, state=Upload.State.READY, preview=_preview(contents.items), **found)
    else:
        claims.note(upload, **found)
        fail(upload, gettext_noop("There is nothing to import."))


def store(upload: Upload) -> None:
    """Goes on from the last checkpoint, if it was interrupted."""
    items, counts = _read(upload).items, Counter(upload.counts)
    if len(items) != upload.total:  # Tanzaku was upgraded after the preview.
        fail(upload, gettext_noop("It no longer reads as in the preview. Upload it again."))
        return
    claims.note(upload, was_interrupted=upload.attempts > 1 or upload.done > 0)
    for stretch in _stretches(items[counts.total() :]):
        with claims.processor:
            outcomes = receive(
                stretch, on_progress=lambda done: claims.note(upload, done=counts.total() + done)
            )
        counts.update(outcomes.values())
        claims.note(upload, counts=counts, done=counts.total())
    _end(upload, state=Upload.State.DONE)


def fail(upload: Upload, error: str) -> None:
    _end(upload, state=Upload.State.FAILED, error=error)


def _end(upload: Upload, **changes: Any) -> None:
    claims.release(upload, preview={}, **changes)
    uploads.drop_files()


def _read(upload: Upload) -> _Contents:
    contents, characters = _Contents(), 0
    for position, name in enumerate(upload.names):
        if characters > _MAX_CHARACTERS or len(contents.items) > MAX_ITEMS:
            contents.faults.append(
                f"{name}: the files before it hold over {_MAX_CHARACTERS:,} characters "
                f"or {MAX_ITEMS:,} items. Upload it separately."
            )
            continue
        pieces = upload.pieces.filter(file=position).order_by("number")
        data = b"".join(pieces.values_list("data", flat=True))
        try:
            with claims.processor:
                reading = read(data, name)
        except InputError as error:
            contents.faults.append(str(error))
            continue
        contents.items += reading.items
        contents.formats.add(reading.format)
        place = f"{name}: " if len(upload.names) > 1 else ""
        contents.skipped += [place + reason for reason in reading.skipped]
        characters += sum(len(item.body) for item in reading.items if isinstance(item, Incoming))
    return contents


def _stretches(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Each has distinct keys, though several files may hold versions of one item."""
    stretch: dict[str, Item] = {}
    for item in items:
        if item.key in stretch or len(stretch) == _STRETCH:
            yield list(stretch.values())
            stretch = {}
        stretch[item.key] = item
    yield list(stretch.values())


def _preview(items: Sequence[Item]) -> dict[str, Any]:
    return {
        "articles": sum(isinstance(item, Incoming) for item in items),
        "marks": Counter(mark for item in items for mark in _marks(item)),
        "first": [_glimpse(item) for item in items[:_SHOWN]],
    }


def _glimpse(item: Item) -> dict[str, Any]:
    glimpse = {"key": item.key, "marks": _marks(item)}
    if not isinstance(item, Incoming):
        return glimpse
    opening = Truncator(" ".join(item.body.split())).chars(_OPENING)
    return glimpse | {"title": item.title, "opening": opening, "language": item.language.value}


def _marks(item: Item) -> list[str]:
    wire_status = item.wire_status or WireStatus()
    marks = {
        "urgent": isinstance(item, Incoming) and item.is_urgent,
        "embargoed": wire_status.embargo is not None and wire_status.embargo > timezone.now(),
        "withheld": wire_status.status == Status.WITHHELD,
        "cancelled": wire_status.status == Status.CANCELLED,
        "notice": not isinstance(item, Incoming),
    }
    return [mark for mark, applies in marks.items() if applies]
