"""The job that all background work is made of, and the workers that lease jobs.

A job waits until a worker claims it. The worker then has a lease on it, which lasts as long as its
heartbeat does. Every write goes through the lease, so a worker that has lost it changes nothing.
"""

import os
import socket
import time
import uuid
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, ClassVar, Self, TypeVar, cast

from django.conf import settings
from django.db import models, transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from editorapp.core.locks import lock_rows
from editorapp.jobs.queues import Queue

WORKER_NAME = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:6]}"
"""The name under which this process claims jobs."""
BEAT = "beat"
"""What the beat reports in place of queues."""
_POLL_SECONDS = 0.01

AnyJob = TypeVar("AnyJob", bound="Job")


class Worker(models.Model):
    """A Celery process, as of its last heartbeat."""

    name = models.CharField(max_length=200, unique=True)
    device = models.CharField(max_length=100)
    queues = models.CharField(max_length=200, default=f"{Queue.DRAFT} {Queue.HELP}")
    seen_at = models.DateTimeField()
    details = models.JSONField(default=dict)
    """What else it reports, such as how far it has got with loading the verifier."""

    def __str__(self) -> str:
        return self.name

    @classmethod
    def alive(cls, queue: str = "") -> models.QuerySet["Worker"]:
        """Return those heard from lately, by the database's clock, which all machines share."""
        silence = timedelta(seconds=settings.TANZAKU_SILENCE_SECONDS)
        return cls.objects.filter(seen_at__gte=Now() - silence, queues__contains=queue)

    @classmethod
    def can_draft(cls) -> bool:
        """Tell whether an opened article can get drafts, which either of two queues makes."""
        return (cls.alive(Queue.DRAFT) | cls.alive(Queue.HELP)).exists()


class JobState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = (JobState.WAITING, JobState.RUNNING)


class LeaseLostError(Exception):
    """The job was cancelled, changed or given to another worker."""


class JobQuerySet(models.QuerySet[AnyJob]):
    @transaction.atomic(savepoint=False)
    def update(self, **fields: Any) -> int:
        """Update in a transaction, since only that has our isolation level on any server."""
        return super().update(**fields)

    def waiting(self) -> Self:
        jobs = self.filter(state=JobState.WAITING)
        if self.model.timeout is None:
            return jobs
        return jobs.filter(created_at__gte=timezone.now() - self.model.timeout)

    def running(self) -> Self:
        return self.filter(state=JobState.RUNNING)

    def unfinished(self) -> Self:
        return self.filter(state__in=UNFINISHED)

    def claim(self, limit: int = 1) -> list[AnyJob]:
        """Lease the first waiting jobs to this process. Workers never wait for each other."""
        if not self.waiting().exists():
            return []
        with transaction.atomic():
            free = lock_rows(self.waiting(), skip_locked=True).values_list("pk", flat=True)
            claimed = self.model.objects.filter(pk__in=list(free[:limit]))
            claimed.update(
                state=JobState.RUNNING,
                worker=WORKER_NAME,
                claimed_at=timezone.now(),
                attempts=F("attempts") + 1,
            )
            return cast("list[AnyJob]", list(claimed))

    def still_leased(self, jobs: Sequence["Job"]) -> Self:
        """Narrow to those of the jobs, which were claimed together, whose lease still holds."""
        ids = [job.pk for job in jobs]
        return self.running().filter(
            pk__in=ids, worker=jobs[0].worker, claimed_at=jobs[0].claimed_at
        )

    def end(self, state: str, error: str = "", **results: Any) -> int:
        return self.update(state=state, error=error, finished_at=timezone.now(), **results)

    def retry(self) -> int:
        """Give done or failed jobs a new set of attempts."""
        over = self.filter(state__in=(JobState.DONE, JobState.FAILED))
        return over.update(
            state=JobState.WAITING, attempts=0, worker="", error="", finished_at=None
        )

    def wait(self, seconds: float) -> None:
        """Block until none of the jobs is unfinished, or the time is up."""
        deadline = time.monotonic() + seconds
        unfinished = self.unfinished()
        while unfinished.exists() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)


class Job(models.Model):
    """Work for a worker. A subclass adds what is asked and the result, and perhaps more states."""

    max_attempts: ClassVar[int] = 3
    retries_errors: ClassVar[bool] = False
    """Whether an exception costs only an attempt, as a worker's death does, or fails the job."""
    timeout: ClassVar[timedelta | None] = None
    """If someone is waiting for it: how long they do. After that, no worker takes it."""

    state = models.CharField(max_length=16, choices=JobState, default=JobState.WAITING)
    worker = models.CharField(max_length=200, blank=True, default="")
    claimed_at = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True, default="")
    """Why it failed. It is stored in English, and translated when it is shown."""
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[JobQuerySet[Any]] = JobQuerySet.as_manager()  # type: ignore[assignment]

    class Meta:
        abstract = True

    @classmethod
    def expired(cls) -> JobQuerySet[Any]:
        """Return the jobs that the clean-up deletes. By default all are kept, as a record."""
        return cls.objects.none()

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED

    def save_progress(self, **fields: Any) -> None:
        """Store the fields, or raise `LeaseLostError`."""
        if not self._lease().update(worker=self.worker, **fields):
            raise LeaseLostError

    def finish(self, state: str = JobState.DONE, **results: Any) -> bool:
        """Store the results, and tell whether the lease still held."""
        return bool(self._lease().end(state, **results))

    def fail(self, reason: str) -> None:
        self.finish(JobState.FAILED, error=reason)

    def fail_attempt(self, reason: str) -> None:
        """End a failed attempt. The job waits again, or fails if that was its last."""
        if self.attempts < self.max_attempts:
            self._lease().update(state=JobState.WAITING, worker="")
        else:
            self.fail(reason)

    def requeue(self) -> None:
        """Let it wait again without counting the attempt, which ended through no fault of its."""
        self._lease().update(state=JobState.WAITING, worker="", attempts=self.attempts - 1)

    def describe_error(self, error: Exception) -> str:
        return f"{type(error).__name__}: {error}"

    def _lease(self) -> JobQuerySet[Any]:
        return type(self).objects.still_leased([self])
