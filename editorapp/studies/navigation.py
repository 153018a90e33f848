"""The studies that concern whoever is signed in."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from editorapp.core.roles import signed_in
from editorapp.studies.models import Participant, Study
from editorapp.studies.running.blind_rating import remaining
from editorapp.studies.running.participation import has_work


def navigation(request: HttpRequest) -> dict[str, Any]:
    """Lazy, so that a page which does not ask pays nothing."""
    return {
        "is_in_a_study": lambda: _concerning(signed_in(request)).exists(),
        "invitations": lambda: _invitations(signed_in(request)),
    }


def _concerning(user: User) -> QuerySet[Study]:
    takes_part = Q(pk__in=Participant.objects.filter(user=user).values("study"))
    return Study.objects.filter(takes_part | Q(raters=user, state=Study.State.CLOSED))


def _invitations(user: User) -> list[tuple[Study, str]]:
    running = Participant.objects.filter(user=user, study__state=Study.State.RUNNING)
    to_edit = [participant.study for participant in running if has_work(participant)]
    closed = user.studies_to_rate.filter(state=Study.State.CLOSED)
    to_rate = [study for study in closed if remaining(study, user)[0]]
    return [
        (study, reverse(page, args=[study.pk]))
        for page, studies in (("take_part", to_edit), ("study_rate", to_rate))
        for study in studies
    ]
