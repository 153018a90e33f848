"""Uploads and polled feeds. Each row is a job, and then the record of it."""

import threading
from datetime import timedelta
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, pgettext, pgettext_lazy

from editorapp.articles.intake import Outcome
from editorapp.jobs.models import UNFINISHED, Job, JobQuerySet, JobState
from editorapp.sources.addresses import without_secrets

_OUTCOME_LABELS = {
    Outcome.NEW: pgettext_lazy("outcome", "New"),
    Outcome.UPDATED: pgettext_lazy("outcome", "Updated"),
    Outcome.UNCHANGED: pgettext_lazy("outcome", "Unchanged"),
    Outcome.EARLIER: pgettext_lazy("outcome", "Older than the stored text"),
    Outcome.CANCELLED: pgettext_lazy("outcome", "Cancelled"),
    Outcome.RESTATED: pgettext_lazy("outcome", "Embargo or status changed"),
}
_KEEP_UPLOADS = timedelta(days=90)
_MAX_LISTED = 50
_MAX_MESSAGE_LENGTH = 1000


def sanitize(message: str) -> str:
    """Make a reader's message fit to store: it may quote a NUL, which PostgreSQL refuses."""
    short = Truncator(message).chars(_MAX_MESSAGE_LENGTH)
    return short.replace("\0", "\ufffd").encode(errors="replace").decode()


def skipped_fields(reasons: list[str]) -> dict[str, object]:
    """Return the fields of an `ImportJob` that tell of the items that were left out."""
    listed = [sanitize(reason) for reason in reasons[:_MAX_LISTED]]
    return {"skipped": listed, "skipped_count": len(reasons)}


class ImportJob(Job):
    parser_lock: ClassVar = threading.Lock()
    """Held to parse or to store. Through the GIL, a thread that parsed beside one that stores
    would slow each of its statements, while editors wait for the transaction to end."""

    format = models.CharField(max_length=200, blank=True)
    counts = models.JSONField(default=dict)
    """The number of items with each outcome."""
    skipped = models.JSONField(default=list)
    """The reasons for the first few of `skipped_count`."""
    skipped_count = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def outcomes(self) -> list[tuple[str, int]]:
        labels = _OUTCOME_LABELS.items()
        return [(str(label), self.counts[key]) for key, label in labels if self.counts.get(key)]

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
    """Its first items, and how many there are of each kind. Emptied when the upload ends."""
    faults = models.JSONField(default=list)
    """The place and the cause, for each file that cannot be read."""
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    was_interrupted = models.BooleanField(default=False)

    def __str__(self) -> str:
        if len(self.names) == 1:
            return str(self.names[0])
        message = _("%(name)s and %(number)s more")
        return message % {"name": self.names[0], "number": len(self.names) - 1}

    @classmethod
    def expired(cls) -> JobQuerySet[Any]:
        old = cls.objects.filter(created_at__lt=timezone.now() - _KEEP_UPLOADS)
        return old.exclude(state__in=cls.OPEN)

    @property
    def state_label(self) -> str:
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


class Source(ImportJob):
    """A feed. The job is one poll, and waits again when the next is due.

    Its format, counts and skipped items are those of `changed_at`.
    """

    name = models.CharField(max_length=50, unique=True)
    url = models.TextField()
    """It may hold credentials. Pages and logs get `shown_url`."""
    minutes = models.PositiveIntegerField(default=5)
    allows_private = models.BooleanField(default=False)
    is_paused = models.BooleanField(default=False)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    checksum = models.CharField(max_length=64, blank=True)
    succeeded_at = models.DateTimeField(null=True, blank=True)
    changed_at = models.DateTimeField(null=True, blank=True)
    error_detail = models.TextField(blank=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def failing(cls) -> models.QuerySet["Source"]:
        return cls.objects.filter(is_paused=False).exclude(error="")

    @property
    def shown_url(self) -> str:
        return without_secrets(self.url)

    def fail(self, reason: str, detail: str = "") -> None:
        self.finish(JobState.FAILED, error=reason, error_detail=sanitize(detail))
