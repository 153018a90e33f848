"""Asking the model for help, and waiting for the answer."""

from datetime import datetime

from django.utils import timezone

from editorapp.drafting.models import HelpRequest
from editorapp.jobs.models import JobState
from editorapp.jobs.queues import Queue, Task

HELP_TASK = Task("tanzaku.help", Queue.HELP)
_SERVER_SHARE = 0.6
"""Of the time that an editor waits. The rest is for the local model and the verifier."""


def ask(request: HelpRequest) -> None:
    """Store a new request. One that plainly cannot fit is answered at once."""
    if request.constraints.shortest > request.slot.limit:
        request.state, request.finished_at = JobState.DONE, timezone.now()
    request.save()
    if request.is_unfinished:
        HELP_TASK.send()


def seconds_for_server(asked_at: datetime) -> float:
    """Return how long the `help` worker may still wait for a model server."""
    return max(1, (asked_at + _SERVER_SHARE * HelpRequest.timeout - timezone.now()).total_seconds())


def wait_for(request: HelpRequest, seconds: float) -> None:
    """Bring `request` up to date once it is answered, or the time is up."""
    stored = HelpRequest.objects.filter(pk=request.pk)
    stored.wait(seconds)
    if request.created_at < timezone.now() - HelpRequest.timeout:
        stored.unfinished().end(JobState.FAILED)
    request.refresh_from_db()
