"""Trying a model beside a slot's current one."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from editorapp.core.pages import admin_page, showing_refusal
from editorapp.core.roles import signed_in
from editorapp.desk.reservations import record_views
from editorapp.drafting.models import Slot
from editorapp.drafting.versions import slots_of
from editorapp.jobs.models import JobState, Worker
from editorapp.jobs.queues import Queue
from editorapp.learning import runs, trials
from editorapp.learning.forms import AssignmentForm
from editorapp.learning.models import TRIAL_DAYS, ModelTrial
from editorapp.learning.trial_report import trial_report


@admin_page
def start(request: HttpRequest, pk: int) -> HttpResponse:
    slot = get_object_or_404(Slot, pk=pk)
    if request.method == "POST":
        form = AssignmentForm(slot, request.POST)
        if form.is_valid():
            with showing_refusal(request):
                trial = trials.request(slot, form.cleaned_data["model"], signed_in(request))
                return redirect("model_trial", trial.pk)
        else:
            messages.error(request, _("That model cannot be used for this slot."))
    return redirect("models")


@admin_page
def history(request: HttpRequest) -> HttpResponse:
    found = _trials().defer("drafts").order_by("-pk")
    return render(request, "learning/trials.html", {"trials": found, "days": TRIAL_DAYS})


@admin_page
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(_trials(), pk=pk)
    context = {
        "trial": trial,
        "has_train_worker": Worker.alive(Queue.TRAIN).exists(),
        "running_run": runs.running(),
        "is_assigned": slots_of(trial.candidate).filter(pk=trial.slot_id).exists(),
    }
    if trial.state == JobState.DONE:
        report = trial_report(trial, signed_in(request))
        record_views(signed_in(request), (row["revision"].article_id for row in report["rows"]))
        context |= report
    return render(request, "learning/trial.html", context)


@admin_page
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(ModelTrial, pk=pk)
    if request.method == "POST":
        trials.remove(trial)
    return redirect("models")


def _trials() -> QuerySet[ModelTrial]:
    """Return the trials with their models, but without the models' files."""
    return ModelTrial.objects.select_related("slot", "candidate", "current").defer(
        "candidate__manifest", "candidate__weights", "current__manifest", "current__weights"
    )
