"""The command lines of Celery's processes."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import joblib
from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

import editorapp
from editorapp.delivery.webhooks.models import MAX_WEBHOOKS
from editorapp.jobs.queues import Queue

_CELERY = [sys.executable, "-m", "celery", "--quiet", "--app", "editorapp.celery"]
WORKING_FOLDER = Path(editorapp.__file__).parent.parent
"""Where Celery runs, so that it finds a checkout that is not installed."""

_THREADS = {Queue.VERIFY: 2, Queue.IMPORT: 14 + MAX_WEBHOOKS}
"""Verify has one for editors and one to work ahead. Import has eight for polls, one for each
webhook, and six for the rest."""
_SHARABLE_QUEUES = (Queue.DRAFT, Queue.HELP)
BEAT_COMMAND = [*_CELERY, "beat"]


def check_queues(queues: Sequence[str]) -> None:
    for queue in queues:
        if queue not in list(Queue):
            raise CommandError(f"{queue!r} is not one of the queues: {', '.join(Queue)}.")
        if queue not in _SHARABLE_QUEUES and len(queues) > 1:
            raise CommandError(f"Give `{queue}` a worker of its own, or drafts would wait for it.")


def worker_command(*queues: str) -> list[str]:
    command = [*_CELERY, "worker", "--queues", ",".join(queues), "--hostname", f"{queues[0]}@%h"]
    command += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    if threads := _THREADS.get(Queue(queues[0])):
        # With less prefetching, this pool leaves a message waiting for up to two seconds.
        command += ["--pool=threads", f"--concurrency={threads}", "--prefetch-multiplier=1000"]
    return command


def environment() -> dict[str, str]:
    # Half the cores: editors need the rest, and torch's threads stall when they must share.
    threads = max(1, joblib.cpu_count() // 2)  # It heeds CPU affinity and a container's quota.
    return {
        "OMP_NUM_THREADS": str(threads),
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",  # They would fill the log.
        **os.environ,
        "TANZAKU_HOME": str(settings.TANZAKU_HOME),
        # Celery runs in another folder, where a relative path would mean something else.
        "TANZAKU_VERIFIER": str(settings.TANZAKU_VERIFIER or "off"),
        "TANZAKU_VERIFIER_BASE": str(settings.TANZAKU_VERIFIER_BASE or ""),
        "CELERY_SKIP_CHECKS": "1",  # Django's checks would import every page.
        "PYTHONWARNINGS": "ignore:You're running the worker with superuser",
    }


def warn_without_redis() -> None:
    if connection.vendor == "postgresql" and not settings.REDIS_URL:
        print(
            "warning: REDIS_URL is not set. Help will fail unless every "
            f"part shares the folder {settings.TANZAKU_HOME}.",
            file=sys.stderr,
            flush=True,
        )
