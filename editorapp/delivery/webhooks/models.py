"""Webhooks, and their deliveries. Each delivery is a job, and then the record of it."""

import random
import uuid
from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from editorapp.core.outbound.models import Endpoint
from editorapp.desk.models import Summary
from editorapp.jobs.models import UNFINISHED, Job, JobQuerySet, JobState

MAX_WEBHOOKS = 20
"""A worker has a thread for each, so that a receiver that hangs delays nothing else."""
_FIRST_WAIT_SECONDS = 5
_MAX_WAIT_SECONDS = 600
_RETRY_FOR = timedelta(days=1)
_KEEP_FOR = timedelta(days=30)


class Webhook(Endpoint):
    name = models.CharField(max_length=50, unique=True)
    encrypted_secret = models.TextField()
    is_paused = models.BooleanField(default=False)
    """Its deliveries are still recorded, and wait."""

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def failing(cls) -> models.QuerySet["Webhook"]:
        return cls.objects.filter(pk__in=Delivery.failing().values("webhook"))


class Event(models.TextChoices):
    PUBLISHED = "summary.published", pgettext_lazy("webhook", "Published")
    CORRECTED = "summary.corrected", pgettext_lazy("webhook", "Corrected")
    STALE = "summary.stale", pgettext_lazy("webhook", "Stale")
    WITHDRAWN = "summary.withdrawn", pgettext_lazy("webhook", "Withdrawn")
    REMOVED = "summary.removed", pgettext_lazy("webhook", "Erased")
    TEST = "webhook.test", pgettext_lazy("webhook", "Test")


WITH_TEXT = (Event.PUBLISHED, Event.CORRECTED, Event.STALE)
TAKEDOWNS = (Event.WITHDRAWN, Event.REMOVED)


class Delivery(Job):
    """One message to one receiver. It holds no text: each attempt reads that from the summary."""

    class State(models.TextChoices):
        WAITING = JobState.WAITING.value, pgettext_lazy("delivery", "Waiting")
        RUNNING = JobState.RUNNING.value, pgettext_lazy("delivery", "Sending")
        DONE = JobState.DONE.value, pgettext_lazy("delivery", "Delivered")
        FAILED = JobState.FAILED.value, pgettext_lazy("delivery", "Failed")
        DROPPED = "dropped", pgettext_lazy("delivery", "Dropped: the text was taken down")

    max_attempts = 10_000  # Time ends the retries, in `back_off`.

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    uuid = models.UUIDField(default=uuid.uuid4)
    event = models.CharField(max_length=32, choices=Event)
    reason = models.CharField(max_length=16, blank=True)
    """Why a summary must be taken down."""
    article_key = models.TextField(blank=True)
    slot_name = models.TextField(blank=True)
    summary = models.ForeignKey(Summary, models.SET_NULL, null=True, blank=True, related_name="+")
    due_at = models.DateTimeField(default=timezone.now)
    failing_since = models.DateTimeField(null=True, blank=True)
    detail = models.TextField(blank=True)
    """The last answer's status, or more on `error`. Never anything that the receiver wrote."""

    class Meta:
        indexes = (
            models.Index(fields=["state", "webhook"], name="deliveries_by_state"),
            models.Index(fields=["article_key", "webhook"], name="deliveries_by_article"),
        )

    @classmethod
    def expired(cls) -> JobQuerySet[Any]:
        old = cls.objects.filter(created_at__lt=timezone.now() - _KEEP_FOR)
        return old.exclude(state__in=UNFINISHED)

    @classmethod
    def due(cls) -> JobQuerySet["Delivery"]:
        """Return those whose time has come, and that are next in their article's order."""
        earlier = _of_same_article().unfinished().filter(pk__lt=OuterRef("pk"))
        is_open = Q(webhook__is_paused=False) | Q(event=Event.TEST)
        return cls.objects.waiting().filter(is_open, ~Exists(earlier), due_at__lte=timezone.now())

    @classmethod
    def failing(cls) -> JobQuerySet["Delivery"]:
        """Return those being retried, and those given up that no later message makes up for."""
        is_retried = Q(state__in=UNFINISHED) & ~Q(error="")
        is_lost = Q(state=JobState.FAILED) & ~is_superseded()
        return cls.objects.filter(is_retried | is_lost).exclude(event=Event.TEST)

    @property
    def message_id(self) -> str:
        return f"msg_{self.uuid.hex}"

    def back_off(self, error: str, detail: str = "", min_seconds: int = 0) -> None:
        """End a failed attempt. It waits ever longer, and fails after a day. A test has one try."""
        now = timezone.now()
        since = self.failing_since or now
        if self.event == Event.TEST or now - since >= _RETRY_FOR:
            self.finish(JobState.FAILED, error=error, detail=detail)
            return
        seconds = min(_FIRST_WAIT_SECONDS * 2 ** (self.attempts - 1), _MAX_WAIT_SECONDS)
        wait = timedelta(seconds=max(seconds * random.uniform(0.8, 1), min_seconds))
        self._lease().update(
            state=JobState.WAITING,
            worker="",
            error=error,
            detail=detail,
            failing_since=since,
            due_at=now + wait,
        )


def is_superseded() -> Exists:
    """Return the condition that a delivery's receiver has a later message on the same summary."""
    return Exists(_of_same_article().filter(slot_name=OuterRef("slot_name"), pk__gt=OuterRef("pk")))


def _of_same_article() -> JobQuerySet[Delivery]:
    return Delivery.objects.filter(webhook=OuterRef("webhook"), article_key=OuterRef("article_key"))
