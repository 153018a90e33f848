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
from editorapp.studies.statistics.comparison import SCALES


class RatingSheet(NamedTuple):
    """One page of texts to rate: an article's final texts, or its drafts that differ from them."""

    revision_id: int
    limit: int
    texts: dict[str, str]  # In random order, under keys that say nothing about them.


class RatingProgress(NamedTuple):
    remaining: list[RatingSheet]
    done: int
    total: int


class Agreement(NamedTuple):
    raters: int
    texts: int  # Those with two ratings or more.
    alphas: dict[str, float | None]  # By scale.


def possible_raters(study: Study) -> QuerySet[User]:
    """Return the people who can rate blind, and whom the articles would not spoil for a study.

    Participants know their own texts, and researchers can open the export.
    """
    elsewhere = Trial.objects.filter(
        participant__study__state=Study.State.RUNNING,
        revision__article__in=trials_of(study).values("revision__article"),
    )
    others = User.objects.filter(is_active=True).exclude(pk__in=study.editors.all())
    others = others.exclude(pk__in=elsewhere.values("participant__user"))
    return others.exclude(pk__in=people_who_can(Ability.RESEARCH)).order_by("username")


def rating_progress(study: Study, rater: User) -> RatingProgress:
    """Return the sheets still to rate, in this rater's own random order.

    All final texts come before any draft, which would show what they were made from.
    """
    finals: dict[tuple[int, int], set[str]] = defaultdict(set)
    drafts: dict[tuple[int, int], set[str]] = defaultdict(set)
    rows = _submitted(study).values_list("claim__revision", "slot__limit", "text", "draft__text")
    for revision_id, limit, final, draft in rows.iterator():
        finals[revision_id, limit].add(final)
        if draft is not None:
            drafts[revision_id, limit].add(draft)
    drafts = {item: texts - finals[item] for item, texts in drafts.items()}
    salt = f"{study.seed} {rater.pk} "
    rng = Random(salt)
    rated = set(study.judgements.filter(rater=rater).values_list("revision", "text"))
    remaining, done = [], 0
    for texts_by_item in (finals, drafts):
        items = sorted(item for item, texts in texts_by_item.items() if texts)
        for revision_id, limit in rng.sample(items, len(items)):
            texts = texts_by_item[revision_id, limit]
            if all((revision_id, text) in rated for text in texts):
                done += 1
            else:
                remaining.append(RatingSheet(revision_id, limit, _by_opaque_key(texts, salt)))
    return RatingProgress(remaining, done, done + len(remaining))


def save_ratings(study: Study, rater: User, sheet: RatingSheet, scores: Mapping[str, str]) -> None:
    """Store `scores`, keyed "scale-key" for each scale and text. A repeat changes nothing."""
    shared = {"study": study, "revision_id": sheet.revision_id, "rater": rater}
    judgements = []
    for key, text in sheet.texts.items():
        given = {scale: scores.get(f"{scale}-{key}", "") for scale in SCALES}
        if not set(given.values()) <= set("12345"):
            raise RefusalError(_("Rate every text on both scales."))
        judgements.append(Judgement(**shared, text=text, **given))
    Judgement.objects.bulk_create(judgements, ignore_conflicts=True)


def forget_unused(study: Study) -> None:
    """Delete the ratings of texts that no remaining participant wrote or was shown."""
    same_text = Q(text=OuterRef("text")) | Q(draft__text=OuterRef("text"))
    in_use = _submitted(study).filter(same_text, claim__revision=OuterRef("revision"))
    study.judgements.exclude(Exists(in_use)).delete()


def agreement(study: Study, slot: Slot) -> Agreement:
    articles = _submitted(study).filter(slot=slot).values("claim__revision")
    judgements = study.judgements.filter(revision__in=articles)
    by_text: dict[tuple[int, str], list[Judgement]] = defaultdict(list)
    for judgement in judgements:
        by_text[judgement.revision_id, judgement.text].append(judgement)
    units = [unit for unit in by_text.values() if len(unit) > 1]
    alphas = {
        scale: ordinal_alpha([getattr(judgement, scale) for judgement in unit] for unit in units)
        for scale in SCALES
    }
    return Agreement(len({judgement.rater_id for judgement in judgements}), len(units), alphas)


def _by_opaque_key(texts: set[str], salt: str) -> dict[str, str]:
    keyed = {hashlib.sha256((salt + text).encode()).hexdigest()[:16]: text for text in texts}
    return dict(sorted(keyed.items()))


def _submitted(study: Study) -> QuerySet[Edit]:
    return Edit.objects.filter(
        claim__trial__participant__study=study, purpose=Purpose.STUDY, state=Edit.State.SUBMITTED
    )
