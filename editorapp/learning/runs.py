"""The life of a retraining. Every change is conditional, so a repeated message does no harm."""

from datetime import UTC, datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from editorapp.core.refusal import RefusalError
from editorapp.drafting.jobs import MAX_ATTEMPTS
from editorapp.drafting.models import TRAIN_QUEUE, Worker
from editorapp.drafting.versions import current_version_id
from editorapp.drafting.waking import wake
from editorapp.learning.material import usable_summaries
from editorapp.learning.models import ACTIVE, LANGUAGE, Archive, Run

TASK = "tanzaku.train"


def active() -> QuerySet[Run]:
    return Run.objects.filter(state__in=ACTIVE)


def new_summaries() -> int:
    """How many have come since the last run that reached the gate."""
    judged = Run.objects.exclude(candidate=None).order_by("created_at")
    since = judged.values_list("created_at", flat=True).last() or datetime.fromtimestamp(0, UTC)
    archived = Archive.objects.filter(added_at__gt=since).aggregate(n=Sum("summaries"))["n"] or 0
    return usable_summaries().filter(published_at__gt=since).count() + int(archived)


@transaction.atomic
def request(admin: User | None) -> Run:
    if active().exists():
        raise RefusalError(_("A retraining is already under way."))
    if not (usable_summaries().exists() or Archive.objects.exclude(added_at=None).exists()):
        raise RefusalError(_("There is nothing to learn from: no summary, and no archive."))
    transaction.on_commit(_wake)
    return Run.objects.create(requested_by=admin)


def cancel(run: Run) -> None:
    """Its worker notices within a few seconds."""
    if not _end(active().filter(pk=run.pk), Run.State.CANCELLED):
        raise RefusalError(_("That retraining has already ended."))


@transaction.atomic
def claim(worker: str) -> Run | None:
    waiting = Run.objects.filter(state=Run.State.WAITING)
    if not waiting.exists():
        return None
    waiting.update(
        state=Run.State.RUNNING,
        worker=worker,
        device=Worker.objects.filter(name=worker).values_list("device", flat=True).first() or "",
        attempts=F("attempts") + 1,
        parent=current_version_id(LANGUAGE),
        stage=Run.Stage.GATHERING,
    )
    return running(worker).get()


def running(worker: str) -> QuerySet[Run]:
    return Run.objects.filter(state=Run.State.RUNNING, worker=worker)


def note(run: Run, **progress: Any) -> bool:
    """Returns False if the run has been cancelled, or given to another worker."""
    return bool(running(run.worker).filter(pk=run.pk).update(**progress))


def fail(run: Run, reason: str) -> None:
    _end(running(run.worker).filter(pk=run.pk), Run.State.FAILED, reason)


def put_back(run: Run) -> None:
    """For a worker that was told to stop. That is no fault of the run's, so it costs no attempt."""
    note(run, state=Run.State.WAITING, worker="", attempts=F("attempts") - 1)


def release_leftovers(worker: str) -> None:
    _release(running(worker), gettext_noop("The database was lost at every attempt."))


def sweep() -> None:
    """Recovers from a dead worker or a lost message."""
    alive = Worker.alive().values("name")
    orphans = Run.objects.filter(state=Run.State.RUNNING).exclude(worker__in=alive)
    _release(orphans, gettext_noop("The worker stopped at every attempt. It may lack memory."))
    if Run.objects.filter(state=Run.State.WAITING).exists():
        _wake()


def _release(runs: QuerySet[Run], reason: str) -> None:
    if runs.exists():
        with transaction.atomic():
            _end(runs.filter(attempts__gte=MAX_ATTEMPTS), Run.State.FAILED, reason)
            runs.update(state=Run.State.WAITING, worker="")


def _end(runs: QuerySet[Run], state: Run.State, error: str = "") -> int:
    return runs.update(state=state, error=error, finished_at=timezone.now())


def _wake() -> None:
    wake(TASK, queue=TRAIN_QUEUE)
