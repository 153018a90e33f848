"""The embedded workers and beat: real Celery processes that live as long as the server."""

import logging
import os
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection

from editorapp.drafting import verifiers
from editorapp.drafting.models import DRAFT_QUEUE, HELP_QUEUE, TRAIN_QUEUE, VERIFY_QUEUE, Worker
from editorapp.workers import launch

_RESTART_SECONDS, _MAX_RESTART_SECONDS = 3, 300
_GRACE_SECONDS = 10
_HEAD_START_SECONDS = 15

logger = logging.getLogger(__name__)


@contextmanager
def embedded_workers() -> Iterator[None]:
    """Starts them, starts again any that dies, and stops them all on leaving the block."""
    stopping = threading.Event()
    delays_and_commands = [
        (0, launch.worker_command([HELP_QUEUE])),
        (0, launch.worker_command([DRAFT_QUEUE])),
        (0, launch.BEAT_COMMAND),
        # The first drafts need the cores more.
        (_HEAD_START_SECONDS, launch.worker_command([TRAIN_QUEUE])),
    ]
    if verifiers.is_on():
        delays_and_commands.append(
            (_HEAD_START_SECONDS // 3, launch.worker_command([VERIFY_QUEUE]))
        )
    watchers = [
        threading.Thread(target=_watch, args=(command, delay, stopping), daemon=True)
        for delay, command in delays_and_commands
    ]
    try:
        for watcher in watchers:
            watcher.start()
        yield
    finally:
        stopping.set()
        for watcher in filter(threading.Thread.is_alive, watchers):
            watcher.join()


def _watch(command: list[str], delay: float, stopping: threading.Event) -> None:
    restart = _RESTART_SECONDS
    while not stopping.wait(delay):
        process = subprocess.Popen(
            command,
            cwd=launch.PACKAGES,
            env=launch.environment() | {"TANZAKU_PARENT_PID": str(os.getpid())},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C reaches only the server, which then stops the worker once.
        )
        while process.poll() is None:
            if stopping.wait(0.2):
                _stop(process)
        if not stopping.is_set():
            logger.error("A worker ended with status %s. Starting another.", process.returncode)
        _forget(process)
        delay = restart
        if VERIFY_QUEUE in command:  # If the system killed it for its memory, it will do so again.
            restart = min(2 * restart, _MAX_RESTART_SECONDS)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _forget(process: subprocess.Popen[bytes]) -> None:
    """Its work then goes to another at once, without waiting out its silence."""
    with suppress(DatabaseError):
        Worker.objects.filter(name__startswith=f"{socket.gethostname()}-{process.pid}-").delete()
    connection.close()
