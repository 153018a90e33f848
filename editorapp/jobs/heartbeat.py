"""A thread beside the tasks. It reports that the process lives, which keeps its leases valid."""

import logging
import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from editorapp.core.database import OUTAGE_ERRORS
from editorapp.jobs.models import WORKER_NAME, Worker
from editorapp.jobs.queues import Task
from editorapp.jobs.recovery import recover_jobs
from editorapp.jobs.running import active_jobs

PARENT_PID = "TANZAKU_PARENT_PID"
"""The environment variable in which a supervisor gives its process id."""
_BEATS_AFTER_OUTAGE = 2
"""After an outage every worker looks dead, until each has had time to report."""

logger = logging.getLogger(__name__)


class Heartbeat:
    """Also recovers abandoned jobs, and while idle sends `tasks`, in case a message was lost."""

    def __init__(
        self,
        queues: Sequence[str],
        device: str = "",
        tasks: Sequence[Task] = (),
        details: Callable[[], dict[str, Any]] = dict,
    ) -> None:
        self._fields = {"queues": " ".join(queues), "device": device}
        self._tasks, self._details = tasks, details
        self._beats_until_recovery = 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, **signal_arguments: Any) -> None:
        self._stopping.set()
        self._thread.join(settings.TANZAKU_HEARTBEAT_SECONDS)
        with suppress(*OUTAGE_ERRORS):
            Worker.objects.filter(name=WORKER_NAME).delete()

    def beat(self) -> None:
        fields = self._fields | {"details": self._details(), "seen_at": Now()}
        Worker.objects.update_or_create(name=WORKER_NAME, defaults=fields)
        if self._beats_until_recovery:
            self._beats_until_recovery -= 1
        else:
            recover_jobs()
        if not active_jobs:
            for task in self._tasks:
                task.send()

    def _run(self) -> None:
        while True:
            if os.environ.get(PARENT_PID) not in (None, str(os.getppid())):
                os.kill(os.getpid(), signal.SIGTERM)  # The supervisor was killed.
            try:
                self.beat()
            except OUTAGE_ERRORS as error:
                logger.warning("The database does not answer: %s", str(error).partition("\n")[0])
                self._beats_until_recovery = _BEATS_AFTER_OUTAGE
            except Exception as error:
                logger.warning("The heartbeat failed: %r", error)
            connection.close()
            if self._stopping.wait(settings.TANZAKU_HEARTBEAT_SECONDS):
                return
