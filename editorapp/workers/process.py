"""The start and end of a worker or a beat."""

import logging
import os
import signal
import sys
import time
from typing import Any

from celery import signals
from django.core.management.base import CommandError
from django.db import OperationalError, connection

from editorapp.celery import app
from editorapp.core.database import is_migrated, reaching_the_database
from editorapp.core.reasons import in_every_language
from editorapp.drafting.versions import install_shipped_starter
from editorapp.jobs.heartbeat import Heartbeat
from editorapp.jobs.models import BEAT
from editorapp.jobs.queues import Queue
from editorapp.jobs.running import is_stopping
from editorapp.workers.launch import check_queues
from editorapp.workers.tasks import SENT_WHEN_IDLE
from editorapp.workers.verifier_loading import loader
from summarizer.errors import InputError

_RETRY_SECONDS = 2
_NICENESS = {Queue.HELP: 4, Queue.VERIFY: 6, Queue.DRAFT: 12, Queue.TRAIN: 15}
"""Pages come first, then what an editor is waiting for, then drafting ahead, and training last."""
_POLLING_SECONDS = {Queue.TRAIN: 1, Queue.IMPORT: 0.2}
"""How often a worker for which no editor waits looks into the embedded broker's folder."""

logger = logging.getLogger(__name__)


@signals.celeryd_after_setup.connect
def _configure(**_: Any) -> None:
    if seconds := _POLLING_SECONDS.get(_queues()[0]):
        app.conf.broker_transport_options["polling_interval"] = seconds


@signals.worker_ready.connect
def _start_worker(**_: Any) -> None:
    queues = _queues()
    try:
        check_queues(queues)
        with reaching_the_database():
            _await_database()
            device, gpu_fault = ("", "") if Queue.IMPORT in queues else _load_model(queues)
    except (InputError, CommandError) as error:
        sys.exit(f"error: {error}")
    except Exception:  # Celery would log it and go on, as a worker that can never draft.
        logger.exception("The worker cannot start")
        sys.exit(1)
    tasks = [task for task in SENT_WHEN_IDLE if task.queue in queues]
    heartbeat = Heartbeat(queues, device, tasks, lambda: _report(queues) | {"gpu_fault": gpu_fault})
    heartbeat.start()
    signals.worker_shutdown.connect(heartbeat.stop, weak=False)
    os.nice(min(_NICENESS.get(queue, 0) for queue in queues))


@signals.beat_init.connect
def _start_beat(**_: Any) -> None:
    heartbeat = Heartbeat([BEAT])
    heartbeat.start()

    # Celery's own handler raises SystemExit, which is lost if it lands in a finaliser.
    def stop(*_: object) -> None:
        heartbeat.stop()
        os._exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def _report(queues: list[Queue]) -> dict[str, Any]:
    """Return how the worker's models are doing, for its heartbeat."""
    if Queue.IMPORT in queues:
        return {}
    from editorapp.drafting.drafters import drafter_for

    errors = drafter_for.unavailable.copy()
    report = {"unavailable": [[pk, in_every_language(error)] for pk, error in errors.items()]}
    return report | loader.report() if Queue.VERIFY in queues else report


def _queues() -> list[Queue]:
    return [Queue(name) for name in sorted(app.amqp.queues.consume_from)]


def _await_database() -> None:
    """Wait until the database answers and is migrated, since a worker may be started first."""
    last_problem = ""
    while not is_stopping():
        try:
            if is_migrated():
                return
            problem = "it has not been migrated"
        except OperationalError as error:
            problem = str(error).splitlines()[0]
            connection.close()
        if problem != last_problem:
            logger.warning("Waiting for the database: %s", problem)
            last_problem = problem
        time.sleep(_RETRY_SECONDS)
    sys.exit(0)


def _load_model(queues: list[Queue]) -> tuple[str, str]:
    """Load the Japanese model, unless the worker only trains.

    Return the device's name, and why the GPU is not used if there is one.
    """
    from editorapp.drafting.drafters import load_model
    from summarizer.device import best_device, device_name, gpu_fault

    install_shipped_starter()
    if queues != [Queue.TRAIN]:
        load_model("ja")
    return device_name(best_device()), gpu_fault()
