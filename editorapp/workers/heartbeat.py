"""A thread beside the tasks. It says that the process lives, and picks up what others dropped."""

import itertools
import logging
import os
import signal
import threading
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.db.models.functions import Now
from django.utils import timezone

from editorapp.drafting import jobs, text_requests, verify_requests
from editorapp.drafting.models import DRAFT_QUEUE, SILENCE, TRAIN_QUEUE, VERIFY_QUEUE, Worker
from editorapp.drafting.waking import wake
from editorapp.learning import runs
from editorapp.workers.tasks import NAME, busy
from editorapp.workers.verifier_loading import loader

_BEAT_SECONDS = SILENCE.total_seconds() / 5
_BEATS_PER_SEARCH = 20
_REMEMBERED = timedelta(hours=1)
"""How long the status page shows a worker that went silent."""

logger = logging.getLogger(__name__)


def is_embedded() -> bool:
    return "TANZAKU_PARENT_PID" in os.environ


class Heartbeat:
    def __init__(self, queues: list[str], device: str) -> None:
        self._queues, self._device = queues, device
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, **_: Any) -> None:
        self._stopping.set()
        self._thread.join(_BEAT_SECONDS)
        with suppress(OperationalError, InterfaceError):
            Worker.objects.filter(name=NAME).delete()

    def _run(self) -> None:
        reconnected = -1
        for beat in itertools.count():
            if is_embedded() and os.environ["TANZAKU_PARENT_PID"] != str(os.getppid()):
                os.kill(os.getpid(), signal.SIGTERM)  # `run` was killed before it could stop us.
            try:
                self._report()
                # After an outage every worker looks silent, until each has had time to report.
                if beat > reconnected:
                    self._recover(is_thorough=beat % _BEATS_PER_SEARCH == 0)
            except (OperationalError, InterfaceError) as error:
                logger.warning("The database does not answer: %s", str(error).splitlines()[0])
                connection.close()
                reconnected = beat + 2
            except Exception as error:
                logger.warning("The heartbeat failed: %r", error)
            if self._stopping.wait(_BEAT_SECONDS):
                return

    def _report(self) -> None:
        report = {"device": self._device, "queues": " ".join(self._queues), **loader.report()}
        Worker.objects.update_or_create(name=NAME, defaults=report | {"seen_at": Now()})

    def _recover(self, *, is_thorough: bool) -> None:
        if is_thorough and DRAFT_QUEUE in self._queues:
            jobs.request_missing_drafts()
            text_requests.forget_expired()
            verify_requests.forget_expired()
            Worker.objects.filter(seen_at__lt=timezone.now() - _REMEMBERED).delete()
        if not busy.acquire(blocking=False):
            jobs.release_orphans()  # A drafting task takes them up with its next batch.
            return
        try:  # Whatever is still ours was left by a task that lost the database half-way.
            jobs.release_leftovers(NAME)
            runs.release_leftovers(NAME)
        finally:
            busy.release()
        if DRAFT_QUEUE in self._queues:
            jobs.sweep()
        if TRAIN_QUEUE in self._queues:
            runs.sweep()
        if VERIFY_QUEUE in self._queues:  # Its work follows from the queue, and has no rows yet.
            wake(jobs.VERIFY_TASK, queue=VERIFY_QUEUE)
