"""A participant's pages."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from editorapp.core.pages import page
from editorapp.core.roles import Ability
from editorapp.desk.models import Claim
from editorapp.desk.state import desk_context
from editorapp.studies.models import Participant
from editorapp.studies.running import participation

_SKIP_REASONS = (Claim.SkipReason.UNCLEAR, Claim.SkipReason.NOT_NEWS, Claim.SkipReason.OTHER)


@page(post=True)
def take_part(request: HttpRequest, pk: int) -> HttpResponse:
    """Show or act on a participant's page. It needs no role, so that anyone can withdraw."""
    participant = get_object_or_404(Participant, study=pk, user=request.user)
    if request.method == "GET":
        statement = participation.consent_statement(participant.study)
        context = {
            "study": participant.study,
            "participant": participant,
            "progress": participation.progress(participant),
            "statement": participant.consented_to or statement,
            "unrated": participant.trials.filter(claim__state=Claim.State.RATING).first(),
            "practice": participant.trials.filter(is_practice=True).count(),
        }
        return render(request, "studies/take_part.html", context)
    if "withdraw" in request.POST:
        participation.withdraw(participant)
    elif "consent" in request.POST:
        participation.consent(participant)
    elif trial := participation.open_next(participant):
        return redirect("study_item", pk, trial.position)
    return redirect("take_part", pk)


@page(Ability.EDIT)
def item(request: HttpRequest, pk: int, position: int) -> HttpResponse:
    participant = get_object_or_404(Participant, study=pk, user=request.user)
    trial = get_object_or_404(participant.trials, position=position)
    if not trial.claim or trial.claim.state not in (Claim.State.EDITING, Claim.State.RATING):
        return redirect("take_part", pk)
    context = desk_context(trial.claim) | {
        "study": participant.study,
        "trial": trial,
        "progress": participation.progress(participant),
        "next_address": reverse("take_part", args=[pk]),
        "skip_reasons": [(reason.value, reason.label) for reason in _SKIP_REASONS],
    }
    return render(request, "studies/item.html", context)
