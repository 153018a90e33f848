"""What an admin does with a source, and when each is polled."""

from django.db import transaction
from django.utils import timezone

from editorapp.jobs.models import JobState
from editorapp.jobs.queues import Queue, Task
from editorapp.sources.models import Source

POLL_TASK = Task("tanzaku.poll", Queue.IMPORT)
_SETTINGS = ("name", "shown_url", "encrypted_url", "minutes", "allows_private")
_FIELDS_OF_OLD_URL = ("etag", "last_modified", "checksum", "format", "error", "error_detail")


@transaction.atomic
def save(source: Source) -> None:
    """Store the settings and poll at once. A poll under way had the old ones, so it is dropped."""
    if source.pk is None:
        source.save()
    else:
        stored = Source.objects.filter(pk=source.pk)
        moved = stored.exclude(shown_url=source.shown_url, encrypted_url=source.encrypted_url)
        moved.update(
            **dict.fromkeys(_FIELDS_OF_OLD_URL, ""),
            changed_at=None,
            error_details={},
            retry_seconds=0,
        )
        stored.update(state=JobState.DONE, **{name: getattr(source, name) for name in _SETTINGS})
        stored.filter(is_paused=False).update(state=JobState.WAITING, attempts=0)
    POLL_TASK.send()


def poll_now(source: Source) -> None:
    """Start a new poll, even if it is paused. Its last error stays in sight until one succeeds."""
    Source.objects.filter(pk=source.pk).update(state=JobState.WAITING, attempts=0)
    POLL_TASK.send()


def poll_due() -> None:
    """Poll the sources whose interval has passed, and any whose message was lost."""
    now = timezone.now()
    for source in Source.objects.exclude(state=JobState.RUNNING):
        is_due = source.due_at is None or source.due_at <= now
        unchanged = Source.objects.filter(pk=source.pk, finished_at=source.finished_at)
        if source.state == JobState.WAITING:
            POLL_TASK.send()
        elif is_due and not source.is_paused:
            unchanged.filter(state=source.state).update(state=JobState.WAITING, attempts=0)
            POLL_TASK.send()


def pause(source: Source) -> None:
    stored = Source.objects.filter(pk=source.pk)
    stored.update(is_paused=True)
    stored.waiting().update(state=JobState.DONE)


def resume(source: Source) -> None:
    Source.objects.filter(pk=source.pk).update(is_paused=False)
    poll_now(source)


def remove(source: Source) -> None:
    """Delete the source. Its articles stay."""
    Source.objects.filter(pk=source.pk).delete()
