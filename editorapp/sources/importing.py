"""What a worker does with an upload: reads it for the preview, and again to store it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_noop

from editorapp.articles.formats.limits import MAX_ITEMS
from editorapp.articles.formats.reading import read
from editorapp.articles.incoming import Incoming, Item, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import Status
from editorapp.desk.claims import is_desk_busy
from editorapp.jobs.running import stop_if_asked
from editorapp.sources import uploads
from editorapp.sources.models import Upload, skipped_fields, storable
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


def preview(upload: Upload) -> None:
    contents = _read(upload)
    upload.save_progress(
        format=", ".join(sorted(contents.formats)),
        total=len(contents.items),
        faults=[storable(fault) for fault in contents.faults],
        **skipped_fields(contents.skipped),
    )
    if contents.items:
        upload.finish(Upload.State.READY, preview=_preview(contents.items))
    else:
        upload.fail(gettext_noop("There is nothing to import."))
        uploads.drop_files()


def store(upload: Upload) -> None:
    """Import a confirmed upload. If it was interrupted, go on from the last checkpoint."""
    items = _read(upload).items
    if len(items) == upload.total:
        _store_remaining(upload, items)
        upload.finish()
    else:  # Tanzaku was upgraded after the preview.
        upload.fail(gettext_noop("It no longer reads as in the preview. Upload it again."))
    uploads.drop_files()


def _store_remaining(upload: Upload, items: Sequence[Item]) -> None:
    counts = Counter(upload.counts)
    upload.save_progress(was_interrupted=upload.attempts > 1 or upload.done > 0)
    for stretch in _stretches(items[counts.total() :]):
        stop_if_asked()
        with Upload.parser_lock:
            outcomes = receive(
                stretch,
                is_desk_busy=is_desk_busy,
                on_progress=lambda done: upload.save_progress(done=counts.total() + done),
            )
        counts.update(outcomes.values())
        upload.save_progress(counts=counts, done=counts.total())


def _read(upload: Upload) -> _Contents:
    contents, characters = _Contents(), 0
    for position, name in enumerate(upload.names):
        if characters > _MAX_CHARACTERS or len(contents.items) > MAX_ITEMS:
            contents.faults.append(
                f"{name}: the files before it hold over {_MAX_CHARACTERS:,} characters "
                f"or {MAX_ITEMS:,} items. Upload it separately."
            )
            continue
        chunks = upload.chunks.filter(file=position).order_by("number")
        data = b"".join(chunks.values_list("data", flat=True))
        try:
            with Upload.parser_lock:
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
