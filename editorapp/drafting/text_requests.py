"""The life of a call for drafts of a loose text. It shares the editors' worker, behind them."""

import time

from django.utils import timezone

from editorapp.drafting.help_requests import PATIENCE, TASK
from editorapp.drafting.models import HELP_QUEUE, Job, ModelVersion, TextRequest
from editorapp.drafting.waking import wake

ANY = 0
"""Sent in place of the id of a request for help."""
_POLL_SECONDS = 0.02


def ask(request: TextRequest) -> TextRequest | None:
    """Waits for a worker, and returns the answered request, if any. Nothing stays stored."""
    forget_expired()
    request.save()
    stored = TextRequest.objects.filter(pk=request.pk)
    try:
        wake(TASK, ANY, queue=HELP_QUEUE)
        deadline = time.monotonic() + PATIENCE.total_seconds()
        unanswered = stored.filter(state__in=(Job.State.WAITING, Job.State.RUNNING))
        while unanswered.exists() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        return stored.filter(state=Job.State.DONE).first()
    finally:
        stored.delete()


def take() -> TextRequest | None:
    """The one that has waited longest."""
    forget_expired()
    waiting = TextRequest.objects.filter(state=Job.State.WAITING)
    while request := waiting.order_by("pk").first():
        if waiting.filter(pk=request.pk).update(state=Job.State.RUNNING):
            return request
    return None


def finish(request: TextRequest, answers: list[str], error: str, version_id: int) -> None:
    name = ModelVersion.objects.values_list("name", flat=True).get(pk=version_id)
    TextRequest.objects.filter(pk=request.pk).update(
        state=Job.State.DONE, answers=answers, error=error, model_name=name
    )


def fail(request: TextRequest) -> None:
    TextRequest.objects.filter(pk=request.pk).update(state=Job.State.FAILED)


def forget_expired() -> None:
    """What a web process left behind when it died."""
    expired = TextRequest.objects.filter(created_at__lt=timezone.now() - 2 * PATIENCE)
    if expired.exists():
        expired.delete()
