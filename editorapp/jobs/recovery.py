"""Taking back the jobs that nobody is running any more, and deleting old ones."""

from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from editorapp.core.locks import lock_rows
from editorapp.jobs.models import WORKER_NAME, Job, Worker
from editorapp.jobs.running import active_jobs

WORKER_DIED = gettext_noop(
    "The worker stopped during each of three attempts. It may have run out of memory."
)
_STORED_REASONS = (
    gettext_noop("The worker stopped each time it tried this article."),
    gettext_noop("The draft could not be stored."),
    gettext_noop("The database was lost at every attempt."),
    gettext_noop("The worker stopped at every attempt. It may lack memory."),
    gettext_noop("The beat stopped each time it tried this. It may lack memory."),
)
"""An upgraded database may have jobs that failed with these, so they stay in the catalogue."""
_KEEP_SILENT_WORKERS = timedelta(hours=1)
_DELETE_BATCH_SIZE = 1000


def recover_jobs() -> None:
    """Take back the jobs of dead workers, and requeue our own that a database outage cut short."""
    claimed_before = timezone.now() - timedelta(seconds=settings.TANZAKU_HEARTBEAT_SECONDS)
    for model in _job_models():
        running = model.objects.running()
        orphans = running.exclude(worker__in=Worker.alive().values("name"))
        active_ids = [job.pk for job in active_jobs.copy() if isinstance(job, model)]
        interrupted = running.filter(worker=WORKER_NAME, claimed_at__lt=claimed_before)
        interrupted = interrupted.exclude(pk__in=active_ids)
        if not (orphans | interrupted).exists():
            continue
        with transaction.atomic():  # Skipping locked rows, it never waits for a frozen worker.
            for job in lock_rows(interrupted, skip_locked=True):
                job.requeue()
            for job in lock_rows(orphans, skip_locked=True):
                job.fail_attempt(WORKER_DIED)


def delete_expired() -> None:
    """Delete old jobs, in batches that keep no editor waiting, and workers that are long gone."""
    for model in _job_models():
        while ids := list(model.expired().values_list("pk", flat=True)[:_DELETE_BATCH_SIZE]):
            model.expired().filter(pk__in=ids).delete()
    Worker.objects.filter(seen_at__lt=timezone.now() - _KEEP_SILENT_WORKERS).delete()


def _job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]
