"""Ratings by people who know neither the condition nor the author of a text."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from random import Random
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from editorapp.articles.models import Revision
from editorapp.core.locks import exclusive
from editorapp.core.refusal import RefusalError
from editorapp.desk.models import Claim, Edit, Purpose, UnratedArticle
from editorapp.drafting.models import Slot
from editorapp.studies.models import Judgement, Study, counted_judgements, revisions_used
from editorapp.studies.statistics.agreement import ordinal_alpha
from editorapp.studies.statistics.comparison import SCALES

RATINGS_LOCK = "study ratings"
"""Held for any change to who has what to rate. It is taken before any article's lock."""


class RatingSheet(NamedTuple):
    """One page of texts to rate: an article's final texts, or its drafts that differ from them."""

    revision_id: int
    limit: float
    texts: dict[str, str]  # In random order, under keys that say nothing about them.
    is_rated: bool


class Agreement(NamedTuple):
    raters: int
    texts: int  # Those with two ratings or more.
    alphas: dict[str, float | None]  # By scale.


def rating_sheets(study: Study, rater: User) -> list[RatingSheet]:
    """Return the rater's sheets, in a random order of their own.

    All final texts come before any draft, which would show what they were made from. For the same
    reason, there is nothing more to rate of an article that the rater has opened at the desk.
    """
    finals: dict[tuple[int, float], set[str]] = defaultdict(set)
    drafts: dict[tuple[int, float], set[str]] = defaultdict(set)
    edits = _submitted(study).filter(claim__article__erased_at=None)
    rows = edits.values_list("claim__revision", "slot__limit", "text", "draft__text")
    for revision_id, limit, final, draft in rows.distinct().iterator():
        finals[revision_id, limit].add(final)
        if draft is not None:
            drafts[revision_id, limit].add(draft)
    drafts = {item: texts - finals[item] for item, texts in drafts.items()}
    salt = f"{study.seed} {rater.pk} "
    rng = Random(salt)
    rated = set(study.judgements.filter(rater=rater).values_list("revision", "text"))
    opened = set(revisions_used(study).filter(_is_opened_by(rater)).values_list("pk", flat=True))
    sheets = []
    for texts_by_item in (finals, drafts):
        items = sorted(item for item, texts in texts_by_item.items() if texts)
        for revision_id, limit in rng.sample(items, len(items)):
            texts = texts_by_item[revision_id, limit]
            is_rated = all((revision_id, text) in rated for text in texts)
            if is_rated or revision_id not in opened:
                keyed = _by_opaque_key(texts, f"{salt}{revision_id} ")
                sheets.append(RatingSheet(revision_id, limit, keyed, is_rated))
    return sheets


def has_texts_to_rate(study: Study, user: User) -> bool:
    unrated = _unrated(user).filter(claim__trial__participant__study=study)
    return unrated.filter(~_is_opened_by(user, "claim__article")).exists()


def scores_given(study: Study, rater: User, sheet: RatingSheet) -> dict[str, Judgement]:
    """Return the rater's stored scores for the sheet's article, by text."""
    judgements = study.judgements.filter(rater=rater, revision=sheet.revision_id)
    return {judgement.text: judgement for judgement in judgements}


def save_ratings(study: Study, rater: User, sheet: RatingSheet, scores: Mapping[str, str]) -> None:
    """Store `scores`, keyed "scale-key" for each scale and text, in place of any earlier ones."""
    shared = {"study": study, "revision_id": sheet.revision_id, "rater": rater}
    judgements = []
    for key, text in sheet.texts.items():
        given = {scale: scores.get(f"{scale}-{key}", "") for scale in SCALES}
        if not set(given.values()) <= set("12345"):
            raise RefusalError(_("Rate every text on both scales."))
        judgements.append(Judgement(**shared, text=text, **given))
    with exclusive(RATINGS_LOCK):
        if Revision.objects.filter(pk=sheet.revision_id, article__erased_at__isnull=False).exists():
            raise RefusalError(_("That article has been erased."))
        Judgement.objects.bulk_create(
            judgements,
            update_conflicts=True,
            update_fields=SCALES,
            unique_fields=["study", "revision", "text", "rater"],
        )
        hide_unrated([rater], Revision.objects.filter(pk=sheet.revision_id))


def hide_unrated(raters: Iterable[User], revisions: QuerySet[Revision]) -> None:
    """Tell the desk which of these articles each person has still to rate, in any study.

    The caller holds `RATINGS_LOCK`.
    """
    articles = revisions.values("article")
    for rater in raters:
        unrated = _unrated(rater).filter(claim__article__in=articles)
        article_ids = set(unrated.values_list("claim__article", flat=True))
        UnratedArticle.objects.filter(rater=rater, article__in=articles).delete()
        UnratedArticle.objects.bulk_create(
            UnratedArticle(rater=rater, article_id=pk) for pk in article_ids
        )


def forget_unused(study: Study) -> None:
    """Delete the ratings of texts that no remaining participant wrote or was shown."""
    same_text = Q(text=OuterRef("text")) | Q(draft__text=OuterRef("text"))
    in_use = _submitted(study).filter(same_text, claim__revision=OuterRef("revision"))
    study.judgements.exclude(Exists(in_use)).delete()


def agreement(study: Study, slot: Slot) -> Agreement:
    articles = _submitted(study).filter(slot=slot).values("claim__revision")
    judgements = counted_judgements(study).filter(revision__in=articles)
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


def _is_opened_by(rater: User, article: str = "article") -> Exists:
    return Exists(Claim.objects.daily().filter(editor=rater, article=OuterRef(article)))


def _unrated(rater: User) -> QuerySet[Edit]:
    """Return the edits in the rater's closed studies whose final text or draft lacks a score."""
    study = "claim__trial__participant__study"
    scores = Judgement.objects.filter(
        rater=rater, study=OuterRef(study), revision=OuterRef("claim__revision")
    )
    has_final = Exists(scores.filter(text=OuterRef("text")))
    has_draft = Exists(scores.filter(text=OuterRef("draft__text"))) | Q(draft=None)
    return Edit.objects.filter(
        ~has_final | ~has_draft,
        claim__article__erased_at=None,
        claim__trial__participant__study__in=rater.studies_to_rate.filter(state=Study.State.CLOSED),
        purpose=Purpose.STUDY,
        state=Edit.State.SUBMITTED,
    )


def _submitted(study: Study) -> QuerySet[Edit]:
    return Edit.objects.filter(
        claim__trial__participant__study=study, purpose=Purpose.STUDY, state=Edit.State.SUBMITTED
    )
