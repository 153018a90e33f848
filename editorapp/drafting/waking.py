"""Telling a worker that the database has work for it."""

import logging

from editorapp.drafting.models import DRAFT_QUEUE

logger = logging.getLogger(__name__)


def wake(task: str, *arguments: int, queue: str = DRAFT_QUEUE) -> None:
    """Never fails: a sweep sends for waiting jobs again, and a request for help times out."""
    from editorapp.celery import app

    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(task, arguments, queue=queue, connection=connection)
    except Exception as error:
        logger.warning("No worker could be woken: %s", error)
