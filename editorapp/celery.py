"""The Celery app. A message only wakes a worker; the database holds all job state."""

import os

from celery import Celery
from django.conf import settings
from kombu import Queue

from editorapp.core.database import OUTAGE_ERRORS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editorapp.settings")


def _every(seconds: int, task: str) -> dict[str, object]:
    """Return a beat entry. A message that is still waiting when the next is due is dropped."""
    return {"task": task, "schedule": seconds, "options": {"queue": "import", "expires": seconds}}


app = Celery("tanzaku", include=["editorapp.workers.tasks", "editorapp.workers.process"])
app.conf.update(
    task_default_queue="draft",
    # What a worker serves unless it is told. The others are made when they are first named.
    task_queues=[Queue(name, routing_key=name) for name in ("draft", "help")],
    task_ignore_result=True,
    task_annotations={"*": {"throws": OUTAGE_ERRORS}},  # The heartbeat logs an outage, in a line.
    task_publish_retry=False,  # The heartbeat makes up for a lost message.
    worker_pool="solo",  # CUDA does not survive a fork.
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_prefetch_multiplier=1,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,  # Or emptying Redis could end a worker.
    # The admin's schedule is in the database. The beat only has it looked at, and keeps no state.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "tick": _every(settings.TANZAKU_TICK_SECONDS, "tanzaku.tick"),
        "clean-up": _every(6 * settings.TANZAKU_TICK_SECONDS, "tanzaku.clean_up"),
    },
)

if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_connect_timeout": 2, "socket_keepalive": True},
    )
else:
    _folder = settings.TANZAKU_HOME / "broker"
    _folder.mkdir(exist_ok=True)
    app.conf.update(
        broker_url="filesystem://localhost",  # The host is unused; kombu warns without one.
        broker_transport="editorapp.broker:Transport",
        broker_transport_options={
            "data_folder_in": str(_folder),
            "data_folder_out": str(_folder),
            "control_folder": str(_folder),
            "polling_interval": 0.01,
        },
    )
