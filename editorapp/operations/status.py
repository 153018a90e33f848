"""The status page: workers, queues, and what has failed."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db import connection
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.core.pages import admin_page
from editorapp.delivery.webhooks.models import Delivery, Webhook
from editorapp.desk.models import MeaningCheck, QueueEntry, Reservation
from editorapp.drafting import bases, languages, orders, servers, verifiers
from editorapp.drafting.models import (
    Draft,
    DraftJob,
    HelpRequest,
    ModelVersion,
    VerifierVersion,
    VerifyRequest,
)
from editorapp.jobs.models import BEAT, JobQuerySet, JobState, Worker
from editorapp.jobs.queues import Queue, broker_fault
from editorapp.learning.models import ModelDownload, ModelTrial, Run
from editorapp.sources.models import Source, Upload

_PAGE_SIZE = 25


@admin_page
def status(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _retry(request)
    workers = Worker.objects.order_by("queues", "name")
    alive = set(Worker.alive().values_list("pk", flat=True))
    failed = orders.failed_jobs().select_related("revision", "slot").order_by("-finished_at", "-pk")
    page = Paginator(failed, _PAGE_SIZE).get_page(request.GET.get("page"))
    reserved = set(Reservation.objects.filter(is_lifted=False).values_list("article", flat=True))
    last_run = Run.objects.order_by("pk").last()
    queues = [
        _queue_row(Queue.DRAFT, _("Drafts"), DraftJob.objects.filter(kind=DraftJob.Kind.DRAFT)),
        _queue_row(Queue.HELP, _("Help for editors"), HelpRequest.objects.all()),
        *_verify_rows(),
        _queue_row(
            Queue.TRAIN,
            _("Adding, trying and retraining models"),
            Run.objects.all(),
            ModelDownload.objects.all(),
            ModelTrial.objects.all(),
        ),
        _queue_row(
            Queue.IMPORT, _("Uploads and feeds"), Upload.objects.all(), Source.objects.all()
        ),
        _queue_row(Queue.IMPORT, _("Webhooks"), Delivery.objects.all()),
    ]
    context = {
        "workers": [(worker, worker.pk in alive) for worker in workers],
        "queues": queues,
        "missing_commands": sorted({row["command"] for row in queues if not row["workers"]}),
        "verifier": _verifier_status(),
        "has_beat": Worker.alive(BEAT).exists(),
        "database": connection.display_name,
        "has_redis": bool(settings.REDIS_URL),
        "broker_fault": broker_fault(),
        "failed_help": HelpRequest.objects.filter(
            state=JobState.FAILED, created_at__gte=timezone.now() - timedelta(hours=1)
        ).count(),
        "damaged": ModelVersion.objects.without_files().exclude(fault=""),
        "unavailable": bases.unavailable_models(),
        "failing_servers": servers.in_trouble(),
        "no_model": languages.missing_english_model(),
        "failed_run": last_run if last_run and last_run.state == Run.State.FAILED else None,
        "failing_sources": Source.failing(),
        "failing_webhooks": Webhook.failing(),
        "page": page,
        # An admin may be one of a study's editors, who must not see its articles beforehand.
        "failed": [(job, job.recipe_id or job.revision.article_id in reserved) for job in page],
    }
    return render(request, "operations/status.html", context)


def _queue_row(queue: Queue, label: str, *jobs: JobQuerySet[Any]) -> dict[str, Any]:
    return {
        "name": queue,
        "label": label,
        "command": "beat" if queue == Queue.IMPORT else f"work {queue}",
        "workers": Worker.alive(queue).count(),
        "waiting": sum(queryset.waiting().count() for queryset in jobs),
        "running": sum(queryset.running().count() for queryset in jobs),
    }


def _verify_rows() -> list[dict[str, Any]]:
    """Return the queue's row, unless the verifier is off and so needs no worker."""
    if not verifiers.is_on():
        return []
    drafts = DraftJob.objects.filter(kind=DraftJob.Kind.VERIFY)
    jobs = (drafts, MeaningCheck.objects.all(), VerifyRequest.objects.all())
    return [_queue_row(Queue.VERIFY, _("Verified drafts and meaning checks"), *jobs)]


def _verifier_status() -> dict[str, object] | None:
    if not verifiers.is_on():
        return None
    reports = Worker.alive(Queue.VERIFY).order_by("name").values_list("details", flat=True)
    names = {version.pk: str(version) for version in VerifierVersion.objects.only("name")}
    waiting = QueueEntry.objects.values("revision")
    queued = Draft.objects.offered().filter(revision__in=waiting, slot__is_active=True)
    return {
        "workers": [report | {"name": names.get(report["verifier_id"])} for report in reports],
        **queued.aggregate(drafts=Count("pk"), verified=Count("verifier")),
    }


def _retry(request: HttpRequest) -> HttpResponse:
    chosen = request.POST.get("job", "")
    failed = orders.failed_jobs()
    if chosen != "all":
        if not (chosen.isdecimal() and len(chosen) < 19):
            raise BadRequest
        failed = failed.filter(pk=int(chosen))
    count = orders.retry(failed)
    messages.success(request, _("Drafts to be tried again: %(number)s.") % {"number": count})
    return redirect("status")
