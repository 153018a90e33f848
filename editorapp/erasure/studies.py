"""Erasing articles from studies. Their times and ratings go on counting."""

from collections.abc import Collection

from django.db.models import Q

from editorapp.desk.models import Edit
from editorapp.drafting.models import Draft
from editorapp.erasure.targets import Targets
from editorapp.studies.models import Judgement, Study, Trial


def running_with(article_ids: Collection[int]) -> dict[int, str]:
    """Map each of the articles that is in a running study to that study's name."""
    trials = Trial.objects.filter(
        revision__article__in=article_ids, participant__study__state=Study.State.RUNNING
    )
    return dict(trials.values_list("revision__article", "participant__study__name"))


def erase(targets: Targets) -> None:
    """Take the articles out of plans, and put a numbered placeholder for each text that was rated.

    A blind rating is tied to an edit or a draft only by having the same text.
    """
    for plan in Study.objects.filter(state=Study.State.PLANNING):
        plan.candidates.remove(*targets.revision_ids)
    judgements = Judgement.objects.filter(revision__article__in=targets.ids)
    rated = judgements.order_by("revision", "text").values_list("revision", "text").distinct()
    for number, (revision_id, text) in enumerate(list(rated), 1):
        placeholder = f"[erased {number:05}]"
        judgements.filter(revision=revision_id, text=text).update(text=placeholder)
        Edit.objects.filter(claim__revision=revision_id, text=text).update(text=placeholder)
        Draft.objects.filter(revision=revision_id, text=text).update(text=placeholder)


def is_placeholder() -> Q:
    return Q(text__regex=r"^\[erased [0-9]+\]$")
