"""Ratings by people who know neither the condition nor the author of a text."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, people_who_can
from editorapp.desk.models import Edit, Purpose
from editorapp.drafting.models import Slot
from editorapp.studies.models import Judgement, Study, Trial, trials_of
from editorapp.studies.statistics.agreement import ordinal_alpha

SCALES = ("readability", "informativeness")


class Sheet(NamedTuple):
    """One article's final texts, or those of its drafts that are not among them."""

    revision_id: int
    limit: int
    texts: dict[str, str]
    """In random order, under keys that say nothing about them."""


class Agreement(NamedTuple):
    raters: int
    texts: int
    """Those that at least two have rated."""
    alphas: list[float | None]
    """For each of `SCALES`."""


def possible_raters(study: Study) -> QuerySet[User]:
    """Not the participants, who know their own texts, nor anyone who can open the export.

    Nor someone who is to edit one of these articles in a later study.
    """
    elsewhere = Trial.objects.filter(
        participant__study__state=Study.State.RUNNING,
        revision__article__in=trials_of(study).values("revision__article"),
    )
    others = User.objects.filter(is_active=True).exclude(pk__in=study.editors.all())
    others = others.exclude(pk__in=elsewhere.values("participant__user"))
    return others.exclude(pk__in=people_who_can(Ability.RESEARCH)).order_by("username")


def remaining(study: Study, rater: User) -> tuple[list[Sheet], int]:
    """The sheets still to rate, in this rater's own order, and how many there are in all.

    All final texts come before any draft, which would show what they were made from.
    """
    finals: dict[tuple[int, int], set[str]] = defaultdict(set)
    drafts: dict[tuple[int, int], set[str]] = defaultdict(set)
    rows = _submitted(study).values_list("claim__revision", "slot__limit", "text", "draft__text")
    for revision_id, limit, final, draft in rows.iterator():
        finals[revision_id, limit].add(final)
        drafts[revision_id, limit] |= {draft} - {None}
    salt, sheets = f"{study.seed} {rater.pk} ", []
    random = Random(salt)
    for texts in (finals, {place: drafts[place] - finals[place] for place in finals}):
        places = sorted(place for place in texts if texts[place])
        sheets += [
            Sheet(*place, _keyed(texts[place], salt))
            for place in random.sample(places, len(places))
        ]
    done = set(study.judgements.filter(rater=rater).values_list("revision", "text"))
    left = [
        s for s in sheets if any((s.revision_id, text) not in done for text in s.texts.values())
    ]
    return left, len(sheets)


def judge(study: Study, rater: User, sheet: Sheet, scores: Mapping[str, str]) -> None:
    """`scores` has `scale-key` for each scale and text. The first set stands."""
    place = {"study": study, "revision_id": sheet.revision_id, "rater": rater}
    judgements = []
    for key, text in sheet.texts.items():
        given = {scale: scores.get(f"{scale}-{key}", "") for scale in SCALES}
        if not set(given.values()) <= set("12345"):
            raise RefusalError(_("Rate every text on both scales."))
        judgements.append(Judgement(**place, text=text, **given))
    Judgement.objects.bulk_create(judgements, ignore_conflicts=True)


def forget_unused(study: Study) -> None:
    """After a withdrawal, a text that nobody else wrote or was shown goes, with its ratings."""
    same_text = Q(text=OuterRef("text")) | Q(draft__text=OuterRef("text"))
    in_use = _submitted(study).filter(same_text, claim__revision=OuterRef("revision"))
    study.judgements.exclude(Exists(in_use)).delete()


def agreement(study: Study, slot: Slot) -> Agreement:
    articles = _submitted(study).filter(slot=slot).values("claim__revision")
    found = study.judgements.filter(revision__in=articles)
    units: dict[tuple[int, str], list[Judgement]] = defaultdict(list)
    for judgement in found:
        units[judgement.revision_id, judgement.text].append(judgement)
    return Agreement(
        found.values("rater").distinct().count(),
        sum(len(unit) > 1 for unit in units.values()),
        [
            ordinal_alpha([getattr(j, scale) for j in unit] for unit in units.values())
            for scale in SCALES
        ],
    )


def _keyed(texts: set[str], salt: str) -> dict[str, str]:
    keyed = {hashlib.sha256((salt + text).encode()).hexdigest()[:16]: text for text in texts}
    return dict(sorted(keyed.items()))


def _submitted(study: Study) -> QuerySet[Edit]:
    return Edit.objects.filter(
        claim__trial__participant__study=study, purpose=Purpose.STUDY, state=Edit.State.SUBMITTED
    )
