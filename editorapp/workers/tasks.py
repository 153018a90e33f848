"""The tasks. Each asks the database what there is to do, so none minds being sent twice."""

import os
import socket
import threading
import uuid

from celery.worker import state

from editorapp.celery import app
from editorapp.drafting import help_requests, jobs
from editorapp.learning import runs, schedule

NAME = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:6]}"
busy = threading.Lock()
"""Held while this worker has claimed work."""


def _is_stopping() -> bool:
    return state.should_stop is not None


@app.task(name=jobs.TASK)
def draft(revision_id: int | None = None) -> None:
    from editorapp.drafting.batches import draft_batch

    with busy:
        while not _is_stopping() and draft_batch(NAME, revision_id):
            pass


@app.task(name=help_requests.TASK)
def answer(request_id: int) -> None:
    from editorapp.drafting import batches

    batches.answer(request_id)


@app.task(name=runs.TASK)
def train() -> None:
    from editorapp.learning.training import carry_out

    with busy:
        if not _is_stopping() and (run := runs.claim(NAME)):
            carry_out(run, _is_stopping)


@app.task(name="tanzaku.tick")
def tick() -> None:
    schedule.tick()
