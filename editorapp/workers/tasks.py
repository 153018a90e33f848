"""The tasks. Each asks the database what there is to do, so none minds being sent twice."""

import os
import socket
import threading
import uuid

from celery.worker import state

from editorapp.celery import app
from editorapp.desk import meaning
from editorapp.drafting import help_requests, jobs, verify_requests
from editorapp.learning import runs, schedule
from editorapp.workers.verifier_loading import loader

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


@app.task(name=jobs.VERIFY_TASK)
def verify() -> None:
    from editorapp.workers.verifying import work_ahead

    if not busy.acquire(blocking=False):  # The worker's second thread is kept for editors.
        return
    try:
        if verifier_id := loader.ready(_is_stopping):
            while not _is_stopping() and work_ahead(NAME, verifier_id):
                pass
    finally:
        busy.release()


@app.task(name=meaning.TASK)
def check(claim_id: int) -> None:
    from editorapp.workers.verifying import check_claim

    check_claim(claim_id)


@app.task(name=verify_requests.TASK)
def assess(request_id: int) -> None:
    from editorapp.workers import verifying

    if request := verify_requests.waiting().filter(pk=request_id).first():
        verifying.answer(request)


@app.task(name=runs.TASK)
def train() -> None:
    from editorapp.learning.training import carry_out

    with busy:
        if not _is_stopping() and (run := runs.claim(NAME)):
            carry_out(run, _is_stopping)


@app.task(name="tanzaku.tick")
def tick() -> None:
    schedule.tick()
