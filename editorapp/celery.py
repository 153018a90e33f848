"""The Celery app. A message only wakes a worker; the database holds all job state."""

import os

from celery import Celery
from django.conf import settings
from kombu import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editorapp.settings")

app = Celery("tanzaku", include=["editorapp.drafting.worker"])
app.conf.update(
    task_default_queue="draft",
    task_queues=[Queue(name, routing_key=name) for name in ("draft", "help")],
    task_ignore_result=True,
    task_publish_retry=False,  # The sweep makes up for a lost message.
    worker_pool="solo",  # CUDA does not survive a fork.
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
)

if redis_url := os.environ.get("REDIS_URL"):
    app.conf.update(broker_url=redis_url)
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
