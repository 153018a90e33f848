"""Uploads and polled feeds. Each row is a job, and then the record of it."""

import threading
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, pgettext, pgettext_lazy

from editorapp.articles.intake import Outcome
from editorapp.articles.models import MAX_KEY_LENGTH
from editorapp.core.outbound.models import Endpoint
from editorapp.core.reasons import Reason, in_every_language, in_language
from editorapp.jobs.models import UNFINISHED, Job, JobQuerySet, JobState

_OUTCOME_LABELS = {
    Outcome.NEW: pgettext_lazy("outcome", "New"),
    Outcome.UPDATED: pgettext_lazy("outcome", "Updated"),
    Outcome.UNCHANGED: pgettext_lazy("outcome", "Unchanged"),
    Outcome.EARLIER: pgettext_lazy("outcome", "Older than the stored text"),
    Outcome.CANCELLED: pgettext_lazy("outcome", "Cancelled"),
    Outcome.RESTATED: pgettext_lazy("outcome", "Embargo, status, link or section changed"),
    Outcome.ERASED: pgettext_lazy("outcome", "Erased before, so left out"),
}
_KEEP_UPLOADS = timedelta(days=90)
_MAX_LISTED = 50


def _labelled(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return [(str(label), counts[key]) for key, label in _OUTCOME_LABELS.items() if counts.get(key)]


def skipped_fields(reasons: Sequence[object]) -> dict[str, object]:
    """Return the fields of an `ImportJob` that tell what was left out, held or in doubt."""
    listed = [in_every_language(reason) for reason in reasons[:_MAX_LISTED]]
    return {"skipped": listed, "skipped_count": len(reasons)}


class ImportJob(Job):
    parser_lock: ClassVar = threading.Lock()
    """Held to parse or to store. Through the GIL, a thread that parsed beside one that stores
    would slow each of its statements, while editors wait for the transaction to end."""

    format = models.CharField(max_length=200, blank=True)
    counts = models.JSONField(default=dict)
    """The number of items with each outcome."""
    skipped = models.JSONField(default=list)
    """A `Reason` for each of the first few of `skipped_count`."""
    skipped_count = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def outcomes(self) -> list[tuple[str, int]]:
        return _labelled(self.counts)

    @property
    def skipped_unlisted(self) -> int:
        return self.skipped_count - len(self.skipped)

    def describe_error(self, error: Exception) -> str:
        """Return a fixed message, since the error may quote a feed's password."""
        return gettext_noop("Tanzaku failed unexpectedly. The import worker’s log has the cause.")


class Upload(ImportJob):
    """Files from the browser. The job runs twice: for the preview, and once it is confirmed."""

    class State(models.TextChoices):
        ARRIVING = "arriving", pgettext_lazy("upload", "Arriving")
        WAITING = "waiting"
        RUNNING = "running"
        READY = "ready", pgettext_lazy("upload", "Not yet confirmed")
        DONE = "done", pgettext_lazy("upload", "Imported")
        FAILED = "failed", pgettext_lazy("upload", "Failed")
        DISCARDED = "discarded", pgettext_lazy("upload", "Discarded")

    OPEN = (State.ARRIVING, State.READY, *UNFINISHED)

    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    names = models.JSONField()
    """The names of its files, in the order in which they are imported."""
    checksum = models.CharField(max_length=64)
    state = models.CharField(max_length=16, choices=State, default=State.ARRIVING, db_index=True)
    is_confirmed = models.BooleanField(default=False)
    preview = models.JSONField(default=dict)
    """What `previews.describe_changes` says. Emptied when the upload ends."""
    set_apart = models.JSONField(default=list)
    """The positions of the items that are to be new articles, though their ids are taken."""
    faults = models.JSONField(default=list)
    """The place and the cause, for each file that cannot be read, as a `Reason`."""
    left_out = models.JSONField(default=list)
    """The names of those files."""
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    was_interrupted = models.BooleanField(default=False)

    def __str__(self) -> str:
        if len(self.names) == 1:
            return str(self.names[0])
        message = _("%(name)s and %(number)s more")
        first = next((name for name in self.names if name not in self.left_out), self.names[0])
        return message % {"name": first, "number": len(self.names) - 1}

    @classmethod
    def expired(cls) -> JobQuerySet[Any]:
        old = cls.objects.filter(created_at__lt=timezone.now() - _KEEP_UPLOADS)
        return old.exclude(state__in=cls.OPEN)

    @property
    def expected_outcomes(self) -> list[tuple[str, int]]:
        return _labelled(self.preview.get("counts", {}))

    @property
    def is_partly_imported(self) -> bool:
        return self.state == self.State.DONE and bool(self.faults)

    @property
    def state_label(self) -> str:
        if self.is_partly_imported:
            return pgettext("upload", "Partly imported")
        if not self.is_unfinished:
            return self.get_state_display()
        if self.is_confirmed:
            return pgettext("upload", "Importing")
        return pgettext("upload", "Being read")

    @property
    def is_under_way(self) -> bool:
        return self.is_unfinished or self.state == self.State.ARRIVING

    @property
    def can_be_discarded(self) -> bool:
        return self.state in self.OPEN and not self.is_confirmed


class UploadChunk(models.Model):
    """A part of an uploaded file, small enough that storing it keeps no editor waiting."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    file = models.PositiveSmallIntegerField()
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        db_table = "sources_piece"
        constraints = (
            models.UniqueConstraint(fields=["upload", "file", "number"], name="piece_stored_once"),
        )


class Source(ImportJob, Endpoint):
    """A feed. The job is one poll, and waits again when the next is due.

    Its format, counts and skipped items are those of `changed_at`.
    """

    name = models.CharField(max_length=50, unique=True)
    minutes = models.PositiveIntegerField(default=5)
    is_paused = models.BooleanField(default=False)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    checksum = models.CharField(max_length=64, blank=True)
    succeeded_at = models.DateTimeField(null=True, blank=True)
    changed_at = models.DateTimeField(null=True, blank=True)
    error_detail = models.TextField(blank=True)
    error_details = models.JSONField(default=dict)
    """`error_detail` by language, unless it is the same in all."""
    retry_seconds = models.PositiveIntegerField(default=0)
    """How long the server asked to be left alone, after the last poll."""

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def failing(cls) -> models.QuerySet["Source"]:
        return cls.objects.filter(is_paused=False).exclude(error="")

    @property
    def detail(self) -> Reason:
        return self.error_details or self.error_detail

    @property
    def due_at(self) -> datetime | None:
        """Return the time of the next poll, or `None` before the first."""
        wait = timedelta(seconds=max(self.minutes * 60, self.retry_seconds))
        return self.finished_at + wait if self.finished_at else None

    def succeed(self, **results: Any) -> None:
        no_fault = {"error_detail": "", "error_details": {}, "retry_seconds": 0}
        self.finish(JobState.DONE, succeeded_at=timezone.now(), **no_fault, **results)

    def fail(self, reason: str, detail: object = "", retry_seconds: int = 0) -> None:
        details = in_every_language(detail)
        self.finish(
            JobState.FAILED,
            error=reason,
            error_detail=in_language(details, settings.LANGUAGE_CODE),
            error_details=details if isinstance(details, dict) else {},
            retry_seconds=retry_seconds,
        )


class Origin(models.Model):
    """The owner of a source's ids. It outlasts the source, which may be added again."""

    source = models.OneToOneField(Source, models.SET_NULL, null=True, blank=True)
    name = models.CharField(max_length=50)
    address = models.CharField(max_length=64, blank=True)
    """A hash of the source's address, without its password."""
    shared_until = models.DateTimeField(null=True, blank=True)
    """Until then its ids were not recorded, so any older article may be its own."""


class PolledItem(models.Model):
    """An id that a source has sent, and the article that it means."""

    origin = models.ForeignKey(Origin, models.CASCADE, related_name="items")
    sent_id = models.CharField(max_length=MAX_KEY_LENGTH)
    key = models.CharField(max_length=MAX_KEY_LENGTH, db_index=True)
    """The article's. A notice may come before the article."""
    checksum = models.CharField(max_length=64, blank=True)
    """Of the text that the source last had."""

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["origin", "sent_id"], name="id_polled_once"),
        )
