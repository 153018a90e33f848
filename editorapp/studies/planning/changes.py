"""Changing a plan. Each change orders the drafts that it calls for."""

import random
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from editorapp.articles.models import Revision
from editorapp.core.locks import exclusive
from editorapp.core.refusal import RefusalError
from editorapp.drafting.models import DraftJob, ModelVersion, Recipe, VerifierVersion
from editorapp.drafting.orders import order_for_study
from editorapp.studies.models import Condition, Study
from editorapp.studies.planning.eligibility import obstacles, unsummarised_ids

MAX_CANDIDATES = 2000
PLANS_LOCK = "study plans"
_DECODINGS: dict[str, str] = {
    Condition.Kind.IN_LENGTH: Recipe.Decoding.CONSTRAINED,
    Condition.Kind.OVERLENGTH: Recipe.Decoding.OVERLENGTH,
    Condition.Kind.OVERRUN: Recipe.Decoding.FREE,
}
KINDS_WITH_MODEL = frozenset(_DECODINGS)


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """Lock the plans for a change, then order the drafts that they need. Refuse once started."""
    with exclusive(PLANS_LOCK):
        planning = Study.objects.filter(state=Study.State.PLANNING)
        if not planning.filter(pk=study.pk).exists():
            raise RefusalError(_("The study has started, so its plan cannot be changed."))
        yield
        DraftJob.objects.waiting().filter(attempts=0, recipe__in=Recipe.objects.all()).delete()
        for plan in planning:
            recipes = Recipe.objects.filter(condition__study=plan).distinct()
            if revision_ids := list(plan.candidates.values_list("pk", flat=True)):
                order_for_study(revision_ids, list(plan.slots.all()), recipes)


def add_condition(
    study: Study,
    name: str,
    kind: str,
    model: ModelVersion | None = None,
    percent_over: tuple[int, int] = (10, 30),
    verifier: VerifierVersion | None = None,
) -> Condition:
    """Add a condition. `percent_over` is the range of an overlength condition's larger budget."""
    with changing(study):
        if study.conditions.filter(name__iexact=name).exists():
            raise RefusalError(_("There is a condition of that name. Choose another name."))
        recipe = None
        if kind in KINDS_WITH_MODEL:
            least, most = percent_over if kind == Condition.Kind.OVERLENGTH else (0, 0)
            recipe, _created = Recipe.objects.get_or_create(
                model_version=model,
                decoding=_DECODINGS[kind],
                least_over=least,
                most_over=most,
                verifier=None if kind == Condition.Kind.OVERRUN else verifier,
            )
        return study.conditions.create(name=name, kind=kind, recipe=recipe)


def remove_condition(condition: Condition) -> None:
    with changing(condition.study):
        condition.delete()


def make_baseline(condition: Condition) -> None:
    with changing(condition.study):
        condition.study.conditions.update(rank=0)
        Condition.objects.filter(pk=condition.pk).update(rank=-1)


def add_articles(
    study: Study, revision_ids: Collection[int] | None, number: int | None = None
) -> int:
    """Add the usable revisions, or `number` of them at random, and return how many.

    None offers all that there are. Call it outside a transaction, since the search may be long.
    """
    unsummarised = set(unsummarised_ids())
    offered = sorted(unsummarised if revision_ids is None else unsummarised & set(revision_ids))
    random.Random(study.seed).shuffle(offered)
    others = Revision.objects.exclude(article__in=study.candidates.values("article"))
    usable: list[int] = []
    wanted = MAX_CANDIDATES + 1 if number is None else number
    size = min(2 * wanted, MAX_CANDIDATES)  # Mostly the first batch has enough.
    while offered and len(usable) < wanted:
        batch, offered, size = offered[:size], offered[size:], MAX_CANDIDATES
        new = set(others.filter(pk__in=batch).values_list("pk", flat=True))
        new -= obstacles(study, new).keys()
        usable += [pk for pk in batch if pk in new]
    with changing(study):
        study.candidates.add(*usable[:wanted])
        if study.candidates.count() > MAX_CANDIDATES:
            message = _("A study can choose at most %(number)s articles, so none were added.")
            raise RefusalError(message % {"number": MAX_CANDIDATES})
    return len(usable[:wanted])


def remove_articles(study: Study, revision_ids: Collection[int]) -> None:
    with changing(study):
        study.candidates.remove(*revision_ids)


def delete(study: Study) -> None:
    with changing(study):
        study.delete()
