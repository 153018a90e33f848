"""Every Celery task. Each asks the database what there is to do, so none minds being sent twice.

Modules that import torch are imported where they are used, since the import worker needs none.
"""

import threading
import time
from collections.abc import Callable
from functools import wraps

from django.core.management import call_command

from editorapp.articles import search_index
from editorapp.celery import app
from editorapp.delivery.webhooks import sending
from editorapp.delivery.webhooks.outbox import DELIVER_TASK, WATCH_TASK
from editorapp.desk.claims import is_desk_busy
from editorapp.desk.drafts_ahead import order_for_queue
from editorapp.desk.meaning import CHECK_TASK
from editorapp.drafting.help_requests import HELP_TASK
from editorapp.drafting.orders import DRAFT_TASK, VERIFY_TASK
from editorapp.drafting.remote_verifier import ASSESS_TASK
from editorapp.erasure import retention, sqlite_file
from editorapp.jobs.queues import Queue, Task
from editorapp.jobs.recovery import delete_expired
from editorapp.jobs.running import is_stopping, run_all, run_next
from editorapp.learning import checkpoints, schedule
from editorapp.learning.models import ModelDownload, ModelTrial, Run
from editorapp.learning.runs import TRAIN_TASK
from editorapp.sources import importing, polling, uploads
from editorapp.sources.models import Source, Upload
from editorapp.sources.subscriptions import POLL_TASK, poll_due
from editorapp.sources.uploads import PREVIEW_TASK, STORE_TASK
from editorapp.workers import verifying
from editorapp.workers.verifier_loading import loader

INDEX_TASK = Task("tanzaku.index", Queue.IMPORT)

SENT_WHEN_IDLE = [
    DRAFT_TASK,
    HELP_TASK,
    VERIFY_TASK,
    TRAIN_TASK,
    PREVIEW_TASK,
    STORE_TASK,
    WATCH_TASK,
]
"""An idle worker's heartbeat sends those of its own queues, which makes up for lost messages."""


def _max_threads(count: int) -> Callable[[Callable[[], None]], Callable[[], None]]:
    """Drop a call when `count` threads are in the task already. They will take the new jobs too."""
    free = threading.Semaphore(count)

    def decorate(task: Callable[[], None]) -> Callable[[], None]:
        @wraps(task)
        def limited() -> None:
            if free.acquire(blocking=False):
                try:
                    task()
                finally:
                    free.release()

        return limited

    return decorate


def _retry_unavailable_bases() -> None:
    from editorapp.drafting.drafters import drafter_for

    drafter_for.retry_unavailable()


@app.task(name=DRAFT_TASK.name)
def draft(revision_id: int | None = None) -> None:
    from editorapp.drafting.batches import draft_next_batch

    _retry_unavailable_bases()
    while not is_stopping() and draft_next_batch(revision_id):
        pass


@app.task(name=HELP_TASK.name)
def answer() -> None:
    from editorapp.drafting.answering import answer_all

    answer_all()
    _retry_unavailable_bases()


@app.task(name=VERIFY_TASK.name)
@_max_threads(1)
def verify() -> None:
    _retry_unavailable_bases()
    while not is_stopping() and loader.ready() and verifying.work_one_step():
        pass


@app.task(name=CHECK_TASK.name)
def check(claim_id: int) -> None:
    verifying.check_claim(claim_id)


@app.task(name=ASSESS_TASK.name)
def assess() -> None:
    verifying.answer_urgent_requests()


@app.task(name=TRAIN_TASK.name)
def train() -> None:
    from editorapp.learning.downloading import download
    from editorapp.learning.training import retrain
    from editorapp.learning.trying import try_models

    downloads, runs = ModelDownload.objects.order_by("pk"), Run.objects.order_by("pk")
    trials = ModelTrial.objects.order_by("pk")
    while not is_stopping() and (
        run_next(downloads, download) or run_next(trials, try_models) or run_next(runs, retrain)
    ):
        pass
    checkpoints.delete_ended()  # A run whose worker died could not. An idle worker gets here too.


@app.task(name=PREVIEW_TASK.name)
@_max_threads(1)
def preview_uploads() -> None:
    run_all(Upload.objects.filter(is_confirmed=False).order_by("pk"), importing.preview)


@app.task(name=STORE_TASK.name)
@_max_threads(1)
def store_uploads() -> None:
    run_all(Upload.objects.filter(is_confirmed=True).order_by("pk"), importing.store)


@app.task(name=POLL_TASK.name)
@_max_threads(8)
def poll() -> None:
    run_all(Source.objects.order_by("finished_at"), polling.poll)


@app.task(name=DELIVER_TASK.name)
def deliver(webhook_id: int) -> None:
    sending.deliver_all(webhook_id)


@app.task(name=WATCH_TASK.name)
@_max_threads(1)
def watch_webhooks() -> None:
    """Look every second while there are webhooks, since a tick is too late for an embargo's end."""
    while not is_stopping() and sending.start_due():
        time.sleep(1)


@app.task(name=INDEX_TASK.name)
@_max_threads(1)
def index() -> None:
    """Work off the search index's backlog, with rests in which others can write."""
    while not is_stopping() and search_index.index_next_batch():
        time.sleep(1 if is_desk_busy() else 0.1)


@app.task(name="tanzaku.tick")
def tick() -> None:
    """Start what is due. Uploads too, since a worker that polls all the time is never idle."""
    poll_due()
    PREVIEW_TASK.send()
    STORE_TASK.send()
    WATCH_TASK.send()
    INDEX_TASK.send()
    schedule.tick()


@app.task(name="tanzaku.clean_up")
@_max_threads(1)
def clean_up() -> None:
    uploads.clean_up()
    delete_expired()
    call_command("clearsessions")
    order_for_queue()
    retention.erase_due()
    sqlite_file.scrub()
