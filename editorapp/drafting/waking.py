"""Telling a worker that the database has work for it."""

import logging
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from editorapp.drafting.models import DRAFT_QUEUE

if TYPE_CHECKING:
    from kombu import Connection

# An editor's request may be waiting on this, so a broker that hangs must not hold it for long.
_IMPATIENT = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}

_thread = threading.local()

logger = logging.getLogger(__name__)


def wake(task: str, *arguments: int, queue: str = DRAFT_QUEUE) -> None:
    """Never fails: a sweep sends for waiting jobs again, and a request for help times out."""
    from editorapp.celery import app

    # Connecting costs more than the rest of an editor's request, so each thread keeps its own.
    # One that has gone bad, as when Redis was restarted, gets a second try.
    kept: Connection | None = vars(_thread).pop("connection", None)
    for attempt in (kept, None) if kept else (None,):
        connection = attempt or _connection()
        try:
            app.send_task(task, arguments, queue=queue, connection=connection)
        except Exception as error:
            with suppress(Exception):
                connection.release()
            if attempt is None:
                logger.warning("No worker could be woken: %s", error)
        else:
            _thread.connection = connection
            return


def broker_fault() -> str:
    """Why no message can be sent, or nothing if one can."""
    try:
        with _connection() as connection:
            connection.default_channel  # noqa: B018 (connects)
    except Exception as error:
        return str(error) or type(error).__name__
    return ""


def _connection() -> "Connection":
    from editorapp.celery import app

    return app.connection_for_write(transport_options=_IMPATIENT)
