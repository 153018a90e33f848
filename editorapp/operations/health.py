"""The health check."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue, broker_fault


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Answer 200 if a draft can be made: the database, the broker and a worker are all up."""
    try:
        status = "ok" if Worker.alive(Queue.DRAFT).exists() else "no worker"
    except DatabaseError:
        status = "no database"
    if status == "ok" and broker_fault():
        status = "no broker"
    return JsonResponse({"status": status}, status=200 if status == "ok" else 503)
