"""What runs inside a Celery worker: the tasks, and a heartbeat beside them."""

import gc
import itertools
import logging
import os
import signal
import socket
import sys
import threading
import uuid
from typing import Any

from celery import signals
from celery.worker import state
from django.db import close_old_connections
from django.utils import timezone

from editorapp.celery import app
from editorapp.drafting import help_requests, jobs
from editorapp.drafting.models import DRAFT_QUEUE, SILENCE, Worker
from editorapp.drafting.versions import current_version_id, install_starter
from summarizer.errors import InputError
from summarizer.models.folder import STARTER, read_folder

NAME = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:6]}"
_BEAT_SECONDS = SILENCE.total_seconds() / 5
_BEATS_PER_SEARCH = 20

logger = logging.getLogger(__name__)
_busy = threading.Lock()
_stopping = threading.Event()


@app.task(name=jobs.TASK)
def draft(revision_id: int | None = None) -> None:
    from editorapp.drafting.batches import draft_batch

    with _busy:
        while state.should_stop is None and draft_batch(NAME, revision_id):
            pass


@app.task(name=help_requests.TASK)
def answer(request_id: int) -> None:
    from editorapp.drafting import batches

    batches.answer(request_id)


@signals.worker_ready.connect
def _start(**_: Any) -> None:
    from editorapp.drafting.batches import drafter_for, give_way_to_help

    try:
        install_starter(read_folder(STARTER))
        device = str(drafter_for(current_version_id("ja")).device)
    except InputError as error:
        sys.exit(f"error: {error}")
    except Exception:  # Celery would log it and go on, as a worker that can never draft.
        logger.exception("The worker cannot start")
        sys.exit(1)
    gc.freeze()  # Or collections would stall an answer to look through all of torch.
    _report(device)
    threading.Thread(target=_beat, args=(device,), daemon=True).start()
    if _queues() == [DRAFT_QUEUE]:
        os.nice(10)  # Drafting ahead gives way to whatever an editor is waiting for.
        if device == "cpu":
            give_way_to_help()


@signals.worker_shutdown.connect
def _stop(**_: Any) -> None:
    _stopping.set()
    Worker.objects.filter(name=NAME).delete()


def _report(device: str) -> None:
    report = {"device": device, "queues": " ".join(_queues()), "seen_at": timezone.now()}
    Worker.objects.update_or_create(name=NAME, defaults=report)


def _queues() -> list[str]:
    return sorted(app.amqp.queues.consume_from)


def _beat(device: str) -> None:
    parent = os.environ.get("TANZAKU_PARENT_PID")
    for beat in itertools.count():
        if parent and parent != str(os.getppid()):  # `run` was killed before it could stop us.
            os.kill(os.getpid(), signal.SIGTERM)
        try:
            close_old_connections()
            _report(device)
            if beat % _BEATS_PER_SEARCH == 0 and DRAFT_QUEUE in _queues():
                jobs.request_missing_drafts()
            _sweep_if_idle()
        except Exception:
            logger.exception("The heartbeat failed")
        if _stopping.wait(_BEAT_SECONDS):
            return


def _sweep_if_idle() -> None:
    if _busy.acquire(blocking=False):
        try:
            # Jobs still ours are left from a batch that lost the database half-way.
            if jobs.running(NAME).exists():
                jobs.release(jobs.running(NAME), "The draft could not be stored.")
        finally:
            _busy.release()
        if DRAFT_QUEUE in _queues():
            jobs.sweep()
