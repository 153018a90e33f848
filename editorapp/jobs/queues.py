"""Celery's queues, and sending a message. A message only tells a worker to look for jobs."""

import logging
import threading
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from django.db import transaction

if TYPE_CHECKING:
    from kombu import Connection

# An editor's request may be sending, so a broker that hangs must not hold it for long.
_SHORT_TIMEOUTS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}

_thread = threading.local()

logger = logging.getLogger(__name__)


class Queue(StrEnum):
    DRAFT = "draft"
    HELP = "help"
    """What an editor is waiting for, so that it never stands behind a large import."""
    TRAIN = "train"
    VERIFY = "verify"
    IMPORT = "import"
    """Uploads, polls, webhooks and periodic tasks. Its worker runs with the beat, with no model."""


class Task(NamedTuple):
    """A Celery task's address. `editorapp/workers/tasks.py` has the code behind each."""

    name: str
    queue: Queue

    def send(self, *args: int) -> None:
        """Send it once the transaction commits. A failure is only logged: idle workers look too."""
        transaction.on_commit(lambda: _send(self, args))


def broker_fault() -> str:
    """Return why no message can be sent, or an empty string if one can."""
    try:
        with _connect() as connection:
            connection.default_channel  # noqa: B018 (connects)
    except Exception as error:
        return str(error) or type(error).__name__
    return ""


def _send(task: Task, args: tuple[int, ...]) -> None:
    from editorapp.celery import app

    # Connecting costs more than the rest of an editor's request, so each thread keeps its own.
    kept: Connection | None = vars(_thread).pop("connection", None)
    connection = kept or _connect()
    try:
        app.send_task(task.name, args, queue=task.queue.value, connection=connection)
    except Exception as error:
        with suppress(Exception):
            connection.release()
        if kept:  # It has gone bad, as when Redis was restarted.
            _send(task, args)
        else:
            logger.warning("No worker could be woken: %s", error)
    else:
        _thread.connection = connection


def _connect() -> "Connection":
    from editorapp.celery import app

    return app.connection_for_write(transport_options=_SHORT_TIMEOUTS)
