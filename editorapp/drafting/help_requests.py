"""The life of a request for help. It is answered soon or never, since an editor is waiting."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from editorapp.drafting.models import HELP_QUEUE, HelpRequest, Job
from editorapp.drafting.waking import wake

TASK = "tanzaku.help"
PATIENCE = timedelta(seconds=15)
_RIGHT_OF_WAY = timedelta(seconds=2)
_UNANSWERED = (Job.State.WAITING, Job.State.RUNNING)
_POLL_SECONDS = 0.008


def ask(request: HelpRequest) -> None:
    """Stores a new request. One that plainly cannot fit is answered at once."""
    if request.constraints.shortest > request.slot.limit:
        request.state, request.finished_at = Job.State.DONE, timezone.now()
    request.save()
    if request.state == Job.State.WAITING:
        transaction.on_commit(lambda: wake(TASK, request.pk, queue=HELP_QUEUE))


def wait_for(request: HelpRequest, seconds: float) -> bool:
    """Brings `request` up to date, and returns whether it is over."""
    deadline = time.monotonic() + seconds
    unanswered = _unanswered(request.pk)
    while unanswered.exists() and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    if request.created_at < timezone.now() - PATIENCE:
        fail(request)
    request.refresh_from_db()
    return request.state not in _UNANSWERED


def give_way() -> None:
    """Returns once no editor is waiting for help."""
    unanswered = HelpRequest.objects.filter(state__in=_UNANSWERED)
    while unanswered.filter(created_at__gte=timezone.now() - _RIGHT_OF_WAY).exists():
        time.sleep(5 * _POLL_SECONDS)


def recent() -> QuerySet[HelpRequest]:
    """Those that an editor may still be waiting for."""
    return HelpRequest.objects.filter(created_at__gte=timezone.now() - PATIENCE)


def take(request_id: int) -> HelpRequest | None:
    fresh = recent().filter(pk=request_id)
    is_ours = fresh.filter(state=Job.State.WAITING).update(state=Job.State.RUNNING)
    return fresh.select_related("revision", "slot").first() if is_ours else None


def finish(request: HelpRequest, answers: list[str], version_id: int) -> None:
    _unanswered(request.pk).update(
        state=Job.State.DONE, answers=answers, model_version=version_id, finished_at=timezone.now()
    )


def fail(request: HelpRequest) -> None:
    _unanswered(request.pk).update(state=Job.State.FAILED, finished_at=timezone.now())


def _unanswered(request_id: int) -> QuerySet[HelpRequest]:
    return HelpRequest.objects.filter(pk=request_id, state__in=_UNANSWERED)
