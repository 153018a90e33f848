"""What a worker does with an upload: reads it for the preview, and again to store it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from editorapp.articles.forecast import Change, forecast
from editorapp.articles.formats.limits import MAX_ITEMS
from editorapp.articles.formats.reading import read
from editorapp.articles.hold_reports import with_holds_reported
from editorapp.articles.incoming import Incoming, Item, ParseResult
from editorapp.articles.intake import Outcome, receive
from editorapp.articles.mentions import not_about
from editorapp.articles.mismatches import missed_notices
from editorapp.core.reasons import in_every_language
from editorapp.desk.claims import is_desk_busy
from editorapp.jobs.running import stop_if_asked
from editorapp.sources import uploads
from editorapp.sources.models import Upload, skipped_fields
from editorapp.sources.previews import describe_changes, read_choices
from summarizer.errors import InputError

_BATCH_SIZE = 1000
"""Items between two checkpoints."""
_MAX_CHARACTERS = 100_000_000
"""In all the files together, since each of a hundred small workbooks may unpack to a large one."""


@dataclass
class _Contents:
    files: list[ParseResult] = field(default_factory=list)
    skipped: list[object] = field(default_factory=list)
    faults: list[tuple[str, object]] = field(default_factory=list)
    """The name of each file that is left out, and why."""

    @property
    def total(self) -> int:
        return sum(len(file.items) for file in self.files)


def preview(upload: Upload) -> None:
    contents = _read(upload)
    changes = _forecast(contents, {})
    outcomes = {change.item.key: change.outcome for change in changes}
    warnings = missed_notices([change.item for change in changes], outcomes)
    erased = [change.item for change in changes if change.outcome == Outcome.ERASED]
    upload.save_progress(
        format=", ".join(sorted({file.format for file in contents.files})),
        total=contents.total,
        faults=[in_every_language(fault) for _name, fault in contents.faults],
        left_out=[name for name, _fault in contents.faults],
        **skipped_fields(not_about(erased, [*warnings.values(), *contents.skipped])),
    )
    if changes:
        upload.finish(Upload.State.READY, preview=describe_changes(changes))
    else:
        upload.fail(gettext_noop("There is nothing to import."))
        uploads.drop_files()


def store(upload: Upload) -> None:
    """Import a confirmed upload. If it was interrupted, go on from the last checkpoint."""
    contents = _read(upload)
    if contents.total == upload.total:
        changes = _forecast(contents, read_choices(upload.preview, upload.set_apart))
        _store_remaining(upload, [change.item for change in changes])
        upload.finish()
    else:  # Tanzaku was upgraded after the preview.
        upload.fail(gettext_noop("It no longer reads as in the preview. Upload it again."))
    uploads.drop_files()


def items_in(upload: Upload) -> list[Item]:
    return [item for file in _read(upload).files for item in file.items]


def _forecast(contents: _Contents, choices: dict[int, bool]) -> list[Change]:
    with Upload.parser_lock:
        return list(forecast(contents.files, choices))


def _store_remaining(upload: Upload, items: Sequence[Item]) -> None:
    counts = Counter(upload.counts)
    upload.save_progress(was_interrupted=upload.attempts > 1 or upload.done > 0)
    for batch in _batches(items[counts.total() :]):
        stop_if_asked()
        with Upload.parser_lock:
            outcomes = receive(
                batch,
                is_desk_busy=is_desk_busy,
                on_progress=lambda done: upload.save_progress(done=counts.total() + done),
            )
        counts.update(outcomes.values())
        upload.save_progress(counts=counts, done=counts.total())


def _read(upload: Upload) -> _Contents:
    contents = _Contents()
    characters = 0
    for position, name in enumerate(upload.names):
        if characters > _MAX_CHARACTERS or contents.total > MAX_ITEMS:
            template = _(
                "{name}: the files before it hold over {characters} characters "
                "or {items} items. Upload it separately."
            )
            limits = {"characters": f"{_MAX_CHARACTERS:,}", "items": f"{MAX_ITEMS:,}"}
            contents.faults.append((name, format_lazy(template, name=name, **limits)))
            continue
        chunks = upload.chunks.filter(file=position).order_by("number")
        data = b"".join(chunks.values_list("data", flat=True))
        try:
            with Upload.parser_lock:
                parsed = with_holds_reported(read(data, name))
        except InputError as error:
            contents.faults.append((name, error.with_traceback(None)))
            continue
        contents.files.append(parsed)
        prefix = f"{name}: " if len(upload.names) > 1 else ""
        contents.skipped += [format_lazy("{}{}", prefix, reason) for reason in parsed.skipped]
        characters += sum(len(item.body) for item in parsed.items if isinstance(item, Incoming))
    return contents


def _batches(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Yield batches with distinct keys, since several files may hold versions of one item."""
    batch: dict[str, Item] = {}
    for item in items:
        if item.key in batch or len(batch) == _BATCH_SIZE:
            yield list(batch.values())
            batch = {}
        batch[item.key] = item
    yield list(batch.values())
