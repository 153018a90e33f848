"""The post-editing study of Makino et al. (2019), section 8.4."""

from collections.abc import Iterator

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, people_who_can
from editorapp.drafting.languages import slots_for, why_no_model
from editorapp.drafting.models import ModelVersion
from editorapp.studies.models import Condition, Study
from editorapp.studies.planning import changes
from summarizer.text.language import Language

MEAN_SECONDS = {  # The paper's Table 4, by limit.
    17: {"in_length": 12.9, "overlength": 21.3},
    54: {"in_length": 55.7, "overlength": 78.6},
}
_N_EDITORS, _ARTICLES_PER_SLOT = 7, 20
_N_CANDIDATES = 50  # Some are spare, for practice and for articles that yield no draft.


def create_replication() -> Study:
    """Plan the paper's study, with random articles and every editor who is not a researcher."""
    slots = slots_for(Language.JAPANESE)
    language = slots[0].language if slots else Language.JAPANESE
    model = ModelVersion.objects.filter(is_current=True, language=language).only("pk").first()
    if slots and slots[0].model_version_id:
        model = ModelVersion.objects.only("pk").get(pk=slots[0].model_version_id)
    if model is None:
        raise RefusalError(_(why_no_model(language)))
    editors = people_who_can(Ability.EDIT).exclude(pk__in=people_who_can(Ability.RESEARCH))
    with transaction.atomic():
        study = Study.objects.create(
            # Participants see the name, so it must not give the hypothesis away.
            name=_("Post-editing study, %(day)s") % {"day": timezone.localdate()},
            repeats_paper=True,
            articles_per_slot=_ARTICLES_PER_SLOT,
        )
        study.slots.set([slot for slot in slots if slot.name in map(str, MEAN_SECONDS)] or slots)
        study.editors.set(editors)
        for kind in (Condition.Kind.OVERLENGTH, Condition.Kind.IN_LENGTH):
            changes.add_condition(study, kind.value, kind, model)
    # Outside the transaction, because editors cannot save while it lasts.
    changes.add_articles(study, None, _N_CANDIDATES)
    return study


def departures(study: Study, articles_per_slot: list[int]) -> Iterator[str]:
    """Yield a sentence for each way in which the study differs from the paper's."""
    kinds = set(study.conditions.values_list("kind", flat=True))
    yield _("The paper used Mainichi Shimbun articles, and drafts from four of its own models.")
    if Condition.Kind.OVERLENGTH in kinds:
        yield _(
            "The paper’s overlength drafts overran by themselves. Here the model is given a larger "
            "budget, which also adds information."
        )
    yield _(
        "The paper sampled 10 drafts for each condition. Here every article meets every "
        "condition, with different editors, so easy articles favour neither."
    )
    yield _(
        "The paper reports mean times, and does not describe its editing screen, practice or "
        "exclusions. Here editors see a counter and warnings, the rules for exclusion are "
        "fixed beforehand, and ratios have intervals."
    )
    if (editors := study.editors.count()) != _N_EDITORS:
        yield _("Editors: the paper had 7, and this study has %(number)s.") % {"number": editors}
    if any(size != _ARTICLES_PER_SLOT for size in articles_per_slot):
        message = _(
            "Articles for each slot: %(numbers)s, where the paper had 10 for each condition."
        )
        yield message % {"numbers": " / ".join(map(str, articles_per_slot))}
    if sorted(slot.limit for slot in study.slots.all()) != list(MEAN_SECONDS):
        yield _("The paper’s limits were 17 and 54 characters.")
    if kinds not in ({"in-length", "overlength"}, {"in-length", "overrun"}):
        yield _("The paper had two conditions: in-length and overlength.")
    if study.allowed_help:
        yield _("The paper mentions no help from the model while editing.")
    if study.instructions:
        yield _("The instructions are this study’s own.")
