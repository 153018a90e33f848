"""Retrainings: the list, one in full, and the decisions on it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from editorapp.core.pages import admin_page, showing_refusal
from editorapp.core.roles import signed_in
from editorapp.drafting.models import ModelVersion
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from editorapp.learning import promotion, runs, verdicts
from editorapp.learning.curves import charts
from editorapp.learning.models import Run
from summarizer.text.language import Language

_PAGE_SIZE = 50


@admin_page
def history(request: HttpRequest) -> HttpResponse:
    found = Run.objects.select_related("requested_by").defer("curves").order_by("-pk")
    page = Paginator(found, _PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(run, _reasons(run)) for run in page]
    return render(request, "learning/runs.html", {"page": page, "rows": rows})


@admin_page
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    if request.method == "GET":
        return render(request, "learning/run.html", {"report": run_report(run)})
    actions: dict[str, tuple[Callable[[Run], None], str]] = {
        "cancel": (runs.cancel, _("The retraining has been cancelled.")),
        "promote": (
            partial(promotion.promote, actor=signed_in(request)),
            _("The desk now drafts with the new model."),
        ),
        "decline": (promotion.decline, _("The desk keeps its current model.")),
    }
    if (chosen := request.POST.get("action")) not in actions:
        raise BadRequest
    action, success = actions[chosen]
    with showing_refusal(request):
        action(run)
        messages.success(request, success)
    return redirect("models")


@admin_page
def live(request: HttpRequest, pk: int) -> HttpResponse:
    """Render the part of a page that changes while the run goes on."""
    context = {"report": run_report(get_object_or_404(Run, pk=pk))}
    return render(request, "learning/progress.html", context)


def run_report(run: Run) -> dict[str, Any]:
    versions = ModelVersion.objects.filter(pk__in=(run.parent_id, run.candidate_id))
    names = {version.pk: str(version) for version in versions.only("name")}
    language = versions.values_list("language", flat=True).first()
    workers = Worker.alive(Queue.TRAIN)
    return {
        "run": run,
        "parent": names.get(run.parent_id or 0),
        "candidate": names.get(run.candidate_id or 0),
        "language": language or Language.JAPANESE,
        "has_worker": (workers.filter(name=run.worker) if run.worker else workers).exists(),
        "reasons": _reasons(run),
        "charts": charts(run.curves),
        "scores": verdicts.score_rows(run.verdict),
        "samples": verdicts.sample_rows(run.verdict),
    }


def _reasons(run: Run) -> list[str]:
    return [run.reason] if run.error else verdicts.reasons(run.verdict)
