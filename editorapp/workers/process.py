"""The start and end of a worker or a beat."""

import gc
import logging
import os
import signal
import sys
import time
from typing import Any

from celery import signals
from celery.worker import state
from django.core.management.base import CommandError
from django.db import OperationalError, connection

from editorapp.celery import app
from editorapp.core.database import is_migrated, reaching_the_database
from editorapp.drafting.models import (
    BEAT,
    DRAFT_QUEUE,
    HELP_QUEUE,
    LONE_QUEUES,
    TRAIN_QUEUE,
    VERIFY_QUEUE,
)
from editorapp.drafting.versions import install_shipped_starter
from editorapp.workers.heartbeat import Heartbeat, is_embedded
from editorapp.workers.tasks import NAME
from summarizer.errors import InputError

_RETRY_SECONDS = 2
_MAX_IDLE_SECONDS = 8
_NICENESS = {HELP_QUEUE: 4, VERIFY_QUEUE: 6, DRAFT_QUEUE: 12, TRAIN_QUEUE: 15}
"""Pages come first, then what an editor is waiting for, then drafting ahead, and training last."""

logger = logging.getLogger(__name__)


@signals.celeryd_after_setup.connect
def _configure(**_: Any) -> None:
    if _queues() == [TRAIN_QUEUE]:  # Nobody is waiting, so it need not look as often.
        app.conf.broker_transport_options["polling_interval"] = 1


@signals.worker_ready.connect
def _start_worker(**_: Any) -> None:
    queues = _queues()
    if len(queues) > 1 and (lone := [queue for queue in queues if queue in LONE_QUEUES]):
        sys.exit(f"error: give `{lone[0]}` a worker of its own, or drafts would wait for it.")
    _limit_idling()
    try:
        with reaching_the_database():
            _await_database()
            device = _load_model(queues)
    except (InputError, CommandError) as error:
        sys.exit(f"error: {error}")
    except Exception:  # Celery would log it and go on, as a worker that can never draft.
        logger.exception("The worker cannot start")
        sys.exit(1)
    gc.freeze()  # Or collections would stall an answer to look through all of torch.
    heartbeat = Heartbeat(queues, device)
    heartbeat.start()
    signals.worker_shutdown.connect(heartbeat.stop, weak=False)
    os.nice(min(_NICENESS.get(queue, 0) for queue in queues))
    if {HELP_QUEUE, VERIFY_QUEUE}.isdisjoint(queues) and device == "cpu" and is_embedded():
        from editorapp.drafting.batches import give_way_to_help

        give_way_to_help()


@signals.beat_init.connect
def _start_beat(**_: Any) -> None:
    from editorapp.workers.arrivals import Arrivals

    _limit_idling()
    heartbeat = Heartbeat([BEAT], "")
    heartbeat.start()
    Arrivals(NAME).start()

    # Celery's own handler raises SystemExit, which is lost if it lands in a finaliser.
    def stop(*_: object) -> None:
        heartbeat.stop()
        os._exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def _queues() -> list[str]:
    return sorted(app.amqp.queues.consume_from)


def _limit_idling() -> None:
    """Every editor waits while a frozen worker has the turn to write."""
    if connection.vendor == "postgresql":
        from editorapp.postgres.base import DatabaseWrapper

        DatabaseWrapper.most_idle_seconds = _MAX_IDLE_SECONDS


def _await_database() -> None:
    """A worker may be started before the database, or before the server has migrated it."""
    said = ""
    while state.should_stop is None:
        try:
            if is_migrated():
                return
            problem = "it has not been migrated"
        except OperationalError as error:
            problem = str(error).splitlines()[0]
            connection.close()
        if problem != said:
            logger.warning("Waiting for the database: %s", said := problem)
        time.sleep(_RETRY_SECONDS)
    sys.exit(0)


def _load_model(queues: list[str]) -> str:
    """Returns the name of the device."""
    from editorapp.drafting.batches import current_drafter
    from summarizer.device import best_device, device_name

    install_shipped_starter()
    if queues != [TRAIN_QUEUE]:
        current_drafter("ja")
    return device_name(best_device())
