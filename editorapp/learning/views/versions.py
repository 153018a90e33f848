"""The models page, and putting a version in use."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from editorapp.audit import log
from editorapp.audit.models import Action
from editorapp.core.pages import admin_page, showing_refusal
from editorapp.core.roles import signed_in
from editorapp.drafting import bases, languages, servers
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.drafting.models.versions import model_label
from editorapp.jobs.models import BEAT, UNFINISHED, JobState, Worker
from editorapp.jobs.queues import Queue
from editorapp.learning import downloads, promotion, runs
from editorapp.learning.effort import MAX_EDITS, efforts
from editorapp.learning.forms import AssignmentForm
from editorapp.learning.lineage import can_go_back_to
from editorapp.learning.models import ModelDownload, Run, Schedule
from editorapp.learning.schedule import next_time
from editorapp.learning.views.runs import run_report
from editorapp.studies.models import Condition
from summarizer.text.language import Language

_PAGE_SIZE = 5
"""Each version costs a comparison of its latest edits with their drafts."""


@admin_page
def models(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _retrain(request)
    versions = ModelVersion.objects.without_files().annotate(
        is_in_use=Exists(ModelVersion.objects.in_use().filter(pk=OuterRef("pk"))),
    )
    versions = versions.order_by("-is_in_use", "-is_current", "-pk")
    page = Paginator(versions, _PAGE_SIZE).get_page(request.GET.get("page"))
    made_by = {run.candidate_id: run for run in Run.objects.filter(candidate__in=list(page))}
    in_studies = set(Condition.objects.values_list("recipe__model_version", flat=True))
    in_use = set(ModelVersion.objects.in_use().values_list("pk", flat=True))
    effort = efforts([version.pk for version in page])
    parents = ModelVersion.objects.filter(pk__in=[version.parent_id or 0 for version in page])
    names = dict(parents.values_list("pk", "name"))
    rows = [
        {
            "version": version,
            "parent": version.parent_id
            and model_label(version.parent_id, names[version.parent_id]),
            "language": languages.NAMES.get(version.language, version.language),
            "can_be_chosen": promotion.can_be_chosen(version),
            "can_go_back": _offers_going_back(version, is_in_use=version.pk in in_use),
            "run": made_by.get(version.pk),
            "efforts": effort[version.pk],
            "is_in_a_study": version.pk in in_studies,
        }
        for version in page
    ]
    context = {
        "page": page,
        "rows": rows,
        "shows_languages": versions.exclude(language=Language.JAPANESE).exists()
        or languages.in_use() != {Language.JAPANESE},
        "no_model": languages.missing_english_model(),
        "unavailable": bases.unavailable_models(),
        "failing_servers": servers.in_trouble(),
        "assignments": [(slot, AssignmentForm(slot)) for slot in languages.active_slots()],
        "can_add_english": downloads.can_add_english(),
        "downloads": ModelDownload.objects.exclude(state=JobState.DONE).order_by("pk"),
        "has_train_worker": Worker.alive(Queue.TRAIN).exists(),
        "running_run": runs.running(),
        "latest_edits": MAX_EDITS,
    }
    return render(request, "learning/models.html", context | _retraining_context())


@admin_page
def assign(request: HttpRequest, pk: int) -> HttpResponse:
    slot = get_object_or_404(Slot, pk=pk)
    if request.method == "POST":
        form = AssignmentForm(slot, request.POST)
        if form.is_valid():
            with showing_refusal(request), transaction.atomic():
                promotion.assign(slot, model := form.cleaned_data["model"])
                log.record(signed_in(request), Action.SWITCHED, str(model or "—"), slot.name)
                messages.success(request, _("Saved. Unopened articles are drafted again."))
        else:
            messages.error(request, _("That model cannot be used for this slot."))
    return redirect("models")


@admin_page
def switch(request: HttpRequest, pk: int, action: Callable[[ModelVersion], None]) -> HttpResponse:
    version = get_object_or_404(ModelVersion.objects.without_files(), pk=pk)
    if request.method == "POST":
        with showing_refusal(request), transaction.atomic():
            action(version)
            log.record(signed_in(request), Action.SWITCHED, version.name)
            messages.success(request, _("The desk now drafts with %(name)s.") % {"name": version})
    return redirect("models")


def _offers_going_back(version: ModelVersion, *, is_in_use: bool) -> bool:
    if version.served_at:  # For an English import, the button that chooses it does the same.
        return can_go_back_to(version) and not promotion.can_be_chosen(version)
    return not is_in_use and can_go_back_to(version)


def _retrain(request: HttpRequest) -> HttpResponse:
    field = forms.IntegerField(required=False)
    try:
        version_id = field.clean(request.POST.get("model"))
    except forms.ValidationError as error:
        raise BadRequest from error
    with showing_refusal(request):
        runs.request(signed_in(request), version_id)
    return redirect("models")


def _retraining_context() -> dict[str, Any]:
    schedule = Schedule.current()
    enough = max(runs.MAX_COUNTED, schedule.least_new)
    learners = []
    for version in runs.retrainable():
        count = runs.count_new_summaries(version, enough)
        learners.append(
            {
                "version": version,
                "new_summaries": f"{count}+" if count == enough else count,
                "is_under_way": runs.is_under_way(version),
            }
        )
    # A model that waits for an admin stays in sight, whatever has been refused since.
    shown = Q(state__in=(Run.State.PASSED, *UNFINISHED))
    shown |= Q(pk__in=Run.objects.order_by("-pk").values("pk")[:1])
    return {
        "learners": learners,
        "reports": [run_report(run) for run in Run.objects.filter(shown).order_by("-pk")],
        "schedule": schedule,
        "next_time": next_time(schedule),
        "has_beat": Worker.alive(BEAT).exists(),
    }
