"""Uploads and polled feeds. Each row is a job for the beat, and then the record of it."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from editorapp.articles.intake import Outcome
from editorapp.sources.addresses import without_secrets

_OUTCOMES = {
    Outcome.NEW: pgettext_lazy("outcome", "New"),
    Outcome.UPDATED: pgettext_lazy("outcome", "Updated"),
    Outcome.UNCHANGED: pgettext_lazy("outcome", "Unchanged"),
    Outcome.EARLIER: pgettext_lazy("outcome", "Older than the stored text"),
    Outcome.CANCELLED: pgettext_lazy("outcome", "Cancelled"),
    Outcome.RESTATED: pgettext_lazy("outcome", "Embargo or status changed"),
}


class Work(models.Model):
    worker = models.CharField(max_length=200, blank=True)
    """The beat that has claimed it."""
    attempts = models.PositiveSmallIntegerField(default=0)
    format = models.CharField(max_length=200, blank=True)
    counts = models.JSONField(default=dict)
    """The number of items with each outcome."""
    skipped = models.JSONField(default=list)
    """The reasons for the first few of `skipped_count`."""
    skipped_count = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    """A message id, translated when it is shown."""

    class Meta:
        abstract = True

    @property
    def outcomes(self) -> list[tuple[str, int]]:
        found = [(str(label), self.counts.get(outcome)) for outcome, label in _OUTCOMES.items()]
        return [(label, number) for label, number in found if number]

    @property
    def skipped_unlisted(self) -> int:
        return self.skipped_count - len(self.skipped)


class Upload(Work):
    class State(models.TextChoices):
        ARRIVING = "arriving", pgettext_lazy("upload", "Arriving")
        READING = "reading", pgettext_lazy("upload", "Being read")
        READY = "ready", pgettext_lazy("upload", "Not yet confirmed")
        IMPORTING = "importing", pgettext_lazy("upload", "Importing")
        DONE = "done", pgettext_lazy("upload", "Imported")
        FAILED = "failed", pgettext_lazy("upload", "Failed")
        DISCARDED = "discarded", pgettext_lazy("upload", "Discarded")

    UNCONFIRMED = (State.ARRIVING, State.READING, State.READY)
    OPEN = (*UNCONFIRMED, State.IMPORTING)

    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    names = models.JSONField()
    """Of its files, in the order in which they are imported."""
    checksum = models.CharField(max_length=64)
    state = models.CharField(max_length=16, choices=State, default=State.ARRIVING, db_index=True)
    preview = models.JSONField(default=dict)
    """Its first items, and how many there are of each kind. Emptied when the upload ends."""
    faults = models.JSONField(default=list)
    """The place and the cause, for each file that cannot be read."""
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    was_interrupted = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        first, others = self.names[0], len(self.names) - 1
        if not others:
            return str(first)
        return _("%(name)s and %(number)s more") % {"name": first, "number": others}

    @property
    def is_under_way(self) -> bool:
        return self.state in self.OPEN and self.state != self.State.READY


class Piece(models.Model):
    """A part of an uploaded file, small enough that storing it keeps no editor waiting."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pieces")
    file = models.PositiveSmallIntegerField()
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["upload", "file", "number"], name="piece_stored_once"),
        )

    def __str__(self) -> str:
        return f"{self.upload_id}/{self.file}/{self.number}"


class Source(Work):
    """A feed that is polled. Its format, counts and skipped items are those of `changed_at`."""

    name = models.CharField(max_length=50, unique=True)
    url = models.TextField()
    """It may hold credentials. Pages and logs get `shown_url`."""
    minutes = models.PositiveIntegerField(default=5)
    allows_private = models.BooleanField(default=False)
    is_paused = models.BooleanField(default=False)
    is_wanted = models.BooleanField(default=True)
    """To be polled at once, even if it is paused."""
    due_at = models.DateTimeField(null=True, blank=True)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    checksum = models.CharField(max_length=64, blank=True)
    polled_at = models.DateTimeField(null=True, blank=True)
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

    @property
    def is_under_way(self) -> bool:
        return self.is_wanted or bool(self.worker)
