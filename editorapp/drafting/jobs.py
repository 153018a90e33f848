"""The life of a drafting job. Every change is conditional, so a repeated message does no harm."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from editorapp.articles.models import Revision
from editorapp.drafting.models import HELP_QUEUE, Draft, Job, Slot, Worker
from editorapp.drafting.waking import wake

TASK = "tanzaku.draft"
MOST_ATTEMPTS = 3
_BATCH = 32
_MOST_MISSING = 1000


def request_drafts(revisions: Sequence[Revision], **_: Any) -> None:
    _add_jobs(revisions)
    wake(TASK)


def hurry(revision: Revision) -> None:
    """An editor has opened this article, so its drafts go before all others."""
    _add_jobs([revision])
    wake(TASK, revision.pk, queue=HELP_QUEUE)


def _add_jobs(revisions: Sequence[Revision]) -> None:
    slots = list(Slot.objects.filter(is_active=True))
    jobs = [Job(revision=revision, slot=slot) for revision in revisions for slot in slots]
    Job.objects.bulk_create(jobs, ignore_conflicts=True)


def claim_jobs(worker: str, revision_id: int | None = None) -> list[Job]:
    """A batch, newest article first, as in the editors' queue."""
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("-revision_id", "slot_id")
    if revision_id is not None:
        waiting = waiting.filter(revision=revision_id)
    while found := list(waiting.values_list("pk", "attempts")[:_BATCH]):
        # A job that has failed before runs alone, so that it cannot take others down again.
        _, first_attempts = found[0]
        ids = [found[0][0]] if first_attempts else [pk for pk, attempts in found if not attempts]
        if waiting.filter(pk__in=ids).update(
            state=Job.State.RUNNING, worker=worker, attempts=F("attempts") + 1
        ):
            return list(running(worker).filter(pk__in=ids).select_related("revision", "slot"))
    return []


def running(worker: str) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING, worker=worker)


@transaction.atomic
def finish(job: Job, draft: Draft) -> None:
    if _end(running(job.worker).filter(pk=job.pk), Job.State.DONE, ""):
        Draft.objects.filter(revision=job.revision_id, slot=job.slot_id).update(is_current=False)
        draft.save()


def fail(job: Job, reason: str) -> None:
    _end(running(job.worker).filter(pk=job.pk), Job.State.FAILED, reason)


@transaction.atomic
def release(jobs: QuerySet[Job], reason: str) -> None:
    """Puts running jobs back, and gives up on those that have had all their attempts."""
    _end(jobs.filter(attempts__gte=MOST_ATTEMPTS), Job.State.FAILED, reason)
    jobs.update(state=Job.State.WAITING, worker="")


def sweep() -> None:
    """Recovers from a dead worker or a lost message."""
    orphans = Job.objects.filter(state=Job.State.RUNNING).exclude(
        worker__in=Worker.alive().values("name")
    )
    if orphans.exists():
        release(orphans, "The worker stopped each time it tried this article.")
    if Job.objects.filter(state=Job.State.WAITING).exists():
        wake(TASK)


def request_missing_drafts() -> None:
    """For a new slot, or if a process died between storing an article and queueing its jobs.

    It takes the newest few at a time, which keeps the database free for editors.
    """
    for slot in Slot.objects.filter(is_active=True):
        has_job = Exists(Job.objects.filter(revision=OuterRef("pk"), slot=slot))
        missing = Revision.objects.filter(~has_job, is_current=True).order_by("-pk").only("pk")
        if newest := list(missing[:_MOST_MISSING]):
            request_drafts(newest)


def _end(jobs: QuerySet[Job], state: Job.State, error: str) -> int:
    return jobs.update(state=state, error=error, finished_at=timezone.now())
