"""Running Celery's processes as children, for `run` and `beat`."""

import logging
import os
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import NamedTuple

from django.conf import settings
from django.db import DatabaseError, connection

from editorapp.drafting import verifiers
from editorapp.jobs.heartbeat import PARENT_PID
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from editorapp.workers import launch

_MAX_RESTART_SECONDS = 300
_GRACE_SECONDS = 10

logger = logging.getLogger(__name__)


class Child(NamedTuple):
    command: list[str]
    delay: float = 0
    """Seconds before its first start."""


def beat_children() -> list[Child]:
    return [Child(launch.BEAT_COMMAND), Child(launch.worker_command(Queue.IMPORT))]


def embedded_children() -> list[Child]:
    """Return all that `run` needs. Some start late, since the first drafts need the cores more."""
    delay = settings.TANZAKU_TICK_SECONDS
    children = [
        Child(launch.worker_command(Queue.HELP)),
        Child(launch.worker_command(Queue.DRAFT)),
        Child(launch.worker_command(Queue.TRAIN), delay),
        *beat_children(),
    ]
    if verifiers.is_on():
        children.append(Child(launch.worker_command(Queue.VERIFY), delay / 2))
    return children


@contextmanager
def supervising(children: Sequence[Child]) -> Iterator[None]:
    """Start the children, start again any that dies, and stop them all on leaving the block."""
    stopping = Event()
    watchers = [Thread(target=_watch, args=(child, stopping), daemon=True) for child in children]
    try:
        for watcher in watchers:
            watcher.start()
        yield
    finally:
        stopping.set()
        for watcher in filter(Thread.is_alive, watchers):
            watcher.join()


def _watch(child: Child, stopping: Event) -> None:
    delay = child.delay
    restart_delay = settings.TANZAKU_HEARTBEAT_SECONDS
    while not stopping.wait(delay):
        process = subprocess.Popen(
            child.command,
            cwd=launch.WORKING_FOLDER,
            env=launch.environment() | {PARENT_PID: str(os.getpid())},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C reaches only the server, which then stops the worker once.
        )
        while process.poll() is None:
            if stopping.wait(0.2):
                _stop(process)
        if not stopping.is_set():
            logger.error("A worker ended with status %s. Starting another.", process.returncode)
        _delete_heartbeat(process)
        delay = restart_delay
        if Queue.VERIFY in child.command:  # If it was killed for its memory, it will be again.
            restart_delay = min(2 * restart_delay, _MAX_RESTART_SECONDS)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _delete_heartbeat(process: subprocess.Popen[bytes]) -> None:
    """Delete its heartbeat, so that its jobs go to another worker at once."""
    with suppress(DatabaseError):
        Worker.objects.filter(name__startswith=f"{socket.gethostname()}-{process.pid}-").delete()
    connection.close()
