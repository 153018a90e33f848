"""The post-editing study of Makino et al. (2019), section 8.4."""

from django.db import transaction
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.models import Revision
from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, people_who_can
from editorapp.drafting.languages import slots_for, why_no_model
from editorapp.drafting.models import ModelVersion
from editorapp.studies.models import Condition, Study, trials_of
from editorapp.studies.planning import changes
from summarizer.text.language import Language

SECONDS = {17: (12.9, 21.3), 54: (55.7, 78.6)}
"""The paper's Table 4, by limit: the mean times with in-length and with overlength drafts."""
EDITORS, ARTICLES_PER_SLOT = 7, 20
_CANDIDATES = 50
"""Some to spare, for practice and for articles that yield no draft."""


@transaction.atomic
def set_up() -> Study:
    """With articles picked at random, and all who edit but cannot see the hypothesis."""
    slots = slots_for(Language.JAPANESE)
    language = slots[0].language if slots else Language.JAPANESE
    model = ModelVersion.objects.filter(is_current=True, language=language).only("pk").first()
    if model is None:
        raise RefusalError(_(why_no_model(language)))
    study = Study.objects.create(
        # Participants see the name, so it must not give the hypothesis away.
        name=_("Post-editing study, %(day)s") % {"day": timezone.localdate()},
        repeats_paper=True,
        articles_per_slot=ARTICLES_PER_SLOT,
    )
    study.slots.set([slot for slot in slots if slot.name in map(str, SECONDS)] or slots)
    study.editors.set(people_who_can(Ability.EDIT).exclude(pk__in=people_who_can(Ability.RESEARCH)))
    for kind in (Condition.Kind.OVERLENGTH, Condition.Kind.IN_LENGTH):
        changes.add_condition(study, kind.value, kind, model)
    everything = Revision.objects.filter(is_current=True).values_list("pk", flat=True)
    changes.add_articles(study, list(everything), _CANDIDATES)
    return study


def sizes_of(study: Study) -> list[int]:
    """The number of articles in each slot of a study that has started."""
    counted = trials_of(study).filter(is_practice=False).values("slot").order_by("slot__limit")
    return list(counted.annotate(n=Count("revision", distinct=True)).values_list("n", flat=True))


def departures(study: Study, sizes: list[int]) -> list[str]:
    kinds = set(study.conditions.values_list("kind", flat=True))
    editors, limits = study.editors.count(), sorted(slot.limit for slot in study.slots.all())
    usual = ({Condition.Kind.IN_LENGTH, other} for other in ("overlength", "overrun"))
    found = {
        _(
            "The paper used Mainichi Shimbun articles, and drafts from four of its own models."
        ): True,
        _(
            "The paper’s overlength drafts overran by themselves. Here the model is given a larger "
            "budget, which also adds information."
        ): Condition.Kind.OVERLENGTH in kinds,
        _(
            "The paper sampled 10 drafts for each condition. Here every article meets every "
            "condition, with different editors, so easy articles favour neither."
        ): True,
        _(
            "The paper reports mean times, and does not describe its editing screen, practice or "
            "exclusions. Here editors see a counter and warnings, the rules for exclusion are "
            "fixed beforehand, and ratios have intervals."
        ): True,
        _("Editors: the paper had 7, and this study has %(number)s.") % {"number": editors}: editors
        != EDITORS,
        _("Articles for each slot: %(numbers)s, where the paper had 10 for each condition.")
        % {"numbers": " / ".join(map(str, sizes))}: set(sizes) - {ARTICLES_PER_SLOT},
        _("The paper’s limits were 17 and 54 characters."): limits != list(SECONDS),
        _("The paper had two conditions: in-length and overlength."): kinds not in usual,
        _("The paper mentions no help from the model while editing."): study.allowed_help,
        _("The instructions are this study’s own."): study.instructions,
    }
    return [text for text, applies in found.items() if applies]
