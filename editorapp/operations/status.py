"""The status page: workers, queues, and what has failed."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db import connection
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.core.admin_pages import admin_page
from editorapp.desk.models import Reservation
from editorapp.drafting import help_requests, jobs, languages, verifiers
from editorapp.drafting.models import (
    BEAT,
    DRAFT_QUEUE,
    HELP_QUEUE,
    TRAIN_QUEUE,
    VERIFY_QUEUE,
    Draft,
    HelpRequest,
    Job,
    ModelVersion,
    Worker,
)
from editorapp.drafting.waking import broker_fault
from editorapp.learning.models import Run
from editorapp.sources.models import Source

_PAGE = 25


@admin_page
def status(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _retry(request)
    alive = set(Worker.alive().values_list("pk", flat=True))
    failed = jobs.failed().select_related("revision", "slot").order_by("-finished_at", "-pk")
    page = Paginator(failed, _PAGE).get_page(request.GET.get("page"))
    reserved = set(Reservation.objects.filter(is_lifted=False).values_list("article", flat=True))
    last_run = Run.objects.order_by("pk").last()
    context = {
        "workers": [(one, one.pk in alive) for one in Worker.objects.order_by("queues", "name")],
        "queues": [
            _queue(DRAFT_QUEUE, _("Drafts"), Job.objects.filter(kind=Job.Kind.DRAFT)),
            _queue(HELP_QUEUE, _("Help for editors"), help_requests.recent()),
            _queue(TRAIN_QUEUE, _("Retraining"), Run.objects.all()),
        ],
        "verifier": _verifier(),
        "has_beat": Worker.alive(BEAT).exists(),
        "database": connection.display_name,
        "has_redis": bool(settings.REDIS_URL),
        "broker_fault": broker_fault(),
        "failed_help": HelpRequest.objects.filter(
            state=Job.State.FAILED, created_at__gte=timezone.now() - timedelta(hours=1)
        ).count(),
        "damaged": ModelVersion.objects.without_files().exclude(fault=""),
        "no_model": languages.missing_english_model(),
        "failed_run": last_run if last_run and last_run.state == Run.State.FAILED else None,
        "failing_sources": Source.failing(),
        "page": page,
        # An admin may be one of a study's editors, who must not see its articles beforehand.
        "failed": [(job, job.recipe_id or job.revision.article_id in reserved) for job in page],
    }
    return render(request, "operations/status.html", context)


def _queue(
    name: str, label: str, work: QuerySet[Job] | QuerySet[HelpRequest] | QuerySet[Run]
) -> dict[str, object]:
    return {
        "name": name,
        "label": label,
        "workers": Worker.alive(name).count(),
        "waiting": work.filter(state=Job.State.WAITING).count(),
        "running": work.filter(state=Job.State.RUNNING).count(),
    }


def _verifier() -> dict[str, object] | None:
    if not verifiers.is_on():
        return None
    workers = Worker.alive(VERIFY_QUEUE).order_by("name")
    queued = Draft.objects.filter(
        is_current=True, revision__entry__isnull=False, slot__is_active=True
    )
    return {
        "workers": workers.values("verifier__name", "downloaded", "fault"),
        **queued.aggregate(drafts=Count("pk"), verified=Count("verifier")),
    }


def _retry(request: HttpRequest) -> HttpResponse:
    chosen, failed = request.POST.get("job", ""), jobs.failed()
    if chosen != "all":
        if not (chosen.isdecimal() and len(chosen) < 19):
            raise BadRequest
        failed = failed.filter(pk=int(chosen))
    messages.success(
        request, _("Drafts to be tried again: %(number)s.") % {"number": jobs.repeat(failed)}
    )
    return redirect("status")
