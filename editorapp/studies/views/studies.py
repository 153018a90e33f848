"""The list of studies, and a study's overview, results and download."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from editorapp.articles.intake import set_urgent
from editorapp.articles.models import Revision
from editorapp.core.roles import signed_in
from editorapp.drafting import verifiers
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from editorapp.studies.exports.archive import archive
from editorapp.studies.forms.rules import HELP_LABELS
from editorapp.studies.models import Participant, Study, trials_of
from editorapp.studies.planning import changes, paper
from editorapp.studies.planning.eligibility import Obstacle
from editorapp.studies.planning.outlook import Outlook
from editorapp.studies.results.report import report
from editorapp.studies.running import lifecycle
from editorapp.studies.running.participation import progress, standings
from editorapp.studies.views.pages import (
    download,
    is_taking_part,
    refuse_participant,
    researchers_page,
)

started_page = researchers_page(Study.State.RUNNING, Study.State.CLOSED)


@require_GET
@never_cache
def studies(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    own = Participant.objects.filter(user=user).select_related("study").order_by("-study")
    context = {
        "studies": Study.objects.order_by("-pk"),
        "own": [(participant.study, progress(participant)) for participant in own],
        "to_rate": user.studies_to_rate.filter(state=Study.State.CLOSED).order_by("-pk"),
    }
    return render(request, "studies/studies.html", context)


@researchers_page()
def study(request: HttpRequest, study: Study) -> HttpResponse:
    if "delete" in request.POST:
        changes.delete(study)
        return redirect("studies")
    if "start" in request.POST:
        lifecycle.start(study, request.POST["start"])
    elif "release" in request.POST:
        for revision in _held_back(study):
            if str(revision.pk) == request.POST["release"]:
                set_urgent(revision.article, True)
                messages.success(request, _("The article is back in the queue, marked urgent."))
    elif "close" in request.POST:
        lifecycle.close(study)
    if request.method == "POST":
        return redirect("study", study.pk)
    if study.state == Study.State.PLANNING:
        outlook = Outlook(study)
        context = _plan(study, outlook.left_out_counts, list(outlook.sizes.values()))
        is_verified = study.conditions.filter(recipe__verifier__isnull=False).exists()
        has_worker = Worker.alive(Queue.DRAFT).exists() and (not is_verified or verifiers.ready())
        context |= {"outlook": outlook, "has_worker": has_worker}
        return render(request, "studies/outlook.html", context)
    counted = trials_of(study).filter(is_practice=False)
    used = Revision.objects.filter(pk__in=trials_of(study).values("revision"))
    context = _plan(study, study.left_out, paper.sizes_of(study)) | {
        "standings": standings(study),
        "total": counted.count(),
        "submitted": counted.filter(claim__submitted_at__isnull=False).count(),
        "held_back": [] if is_taking_part(request, study) else _held_back(study),
        "updated": used.filter(is_current=False).count(),
    }
    return render(request, "studies/progress.html", context)


@started_page
def results(request: HttpRequest, study: Study) -> HttpResponse:
    refuse_participant(request, study)
    context = _plan(study, study.left_out, paper.sizes_of(study)) | report(study)
    return render(request, "studies/results.html", context)


@started_page
def export(request: HttpRequest, study: Study) -> HttpResponseBase:
    refuse_participant(request, study)
    asked = {f"with_{part}": part in request.GET for part in ("articles", "summaries")}
    return download(archive(study, **asked), f"tanzaku-study-{study.pk}.zip", "application/zip")


def _held_back(study: Study) -> QuerySet[Revision]:
    trials = trials_of(study).filter(participant__study__state=Study.State.RUNNING)
    used = Revision.objects.filter(pk__in=trials.values("revision"))
    return used.filter(article__reservation__is_lifted=False).order_by("-pk")


def _plan(study: Study, left_out: dict[str, int], sizes: list[int]) -> dict[str, object]:
    return {
        "study": study,
        "help": [HELP_LABELS[kind] for kind in study.allowed_help],
        "left_out": [(Obstacle(reason).label, number) for reason, number in left_out.items()],
        "departures": paper.departures(study, sizes) if study.repeats_paper else [],
    }
