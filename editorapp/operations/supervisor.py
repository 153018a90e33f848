"""An embedded worker: a real Celery process that lives as long as the server."""

import logging
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Self

from django.conf import settings

import editorapp

_RESTART_SECONDS = 3
_GRACE_SECONDS = 10
# Or glibc hands freed tensors back to the system at each step, which slows decoding by a quarter.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}

logger = logging.getLogger(__name__)


class EmbeddedWorker:
    """Starts the worker, starts it again if it dies, and stops it on leaving the `with` block."""

    def __init__(self, queue: str, stopping: threading.Event) -> None:
        """Workers that share `stopping` all begin to stop at once."""
        self._queue = queue
        self._stopping = stopping
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._watcher.join()

    def _watch(self) -> None:
        while not self._stopping.is_set():
            process = _start(self._queue)
            while process.poll() is None:
                if self._stopping.wait(0.2):
                    _stop(process)
                    return
            logger.error("The worker ended with status %s. Starting another.", process.returncode)
            self._stopping.wait(_RESTART_SECONDS)


def _start(queue: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "celery", "--quiet", "--app", "editorapp.celery", "worker"]
    command += ["--queues", queue, "--hostname", f"{queue}@%h"]
    return subprocess.Popen(
        [*command, "--without-gossip", "--without-mingle", "--without-heartbeat"],
        cwd=Path(editorapp.__file__).parent.parent,
        # Half the cores: editors need the rest, and torch's threads stall when they must share.
        env={"OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // 2))}
        | _KEEP_MEMORY
        | os.environ
        | {
            "TANZAKU_HOME": str(settings.TANZAKU_HOME),
            "TANZAKU_PARENT_PID": str(os.getpid()),
            "PYTHONWARNINGS": "ignore:You're running the worker with superuser",
        },
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        process_group=0,  # Ctrl-C reaches only the server, which then stops the worker once.
    )


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
