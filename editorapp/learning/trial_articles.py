"""Which of the desk's articles a model is tried on."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.db.models.functions import Substr

from editorapp.articles.models import Revision, held_back
from editorapp.desk.blinding import hidden_from
from editorapp.desk.models import Summary
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.drafting.versions import training_fingerprints
from editorapp.learning.dataset import in_a_study
from summarizer.models.fingerprints import OPENING, fingerprint

TRIAL_SIZE = 10
_MAX_CONSIDERED = 500
"""How far back to look for articles that the models were not trained on."""


class TrialArticle(NamedTuple):
    revision_id: int
    summary_id: int | None
    is_learnt: bool
    """One of the models was trained on it."""


def visible_to(user: User) -> QuerySet[Revision]:
    return Revision.objects.exclude(in_a_study()).exclude(article__in=hidden_from(user))


def choose_articles(slot: Slot, versions: Sequence[ModelVersion], user: User) -> list[TrialArticle]:
    """Return the newest published articles, then waiting ones; of each, the unlearnt first."""
    revisions = visible_to(user).filter(language=slot.language).exclude(held_back())
    summaries = Summary.objects.filter(slot=slot, is_current=True, withdrawn_at=None, stale_at=None)
    published = summaries.filter(edit__claim__revision__in=revisions).order_by("-pk")
    published_rows = published.values_list(
        "edit__claim__revision", "pk", Substr("edit__claim__revision__body", 1, OPENING)
    )
    waiting = revisions.filter(entry__isnull=False).order_by("-pk")
    waiting_rows = waiting.values_list("pk", Substr("body", 1, OPENING))
    rows = [
        *published_rows[:_MAX_CONSIDERED],
        *((pk, None, body) for pk, body in waiting_rows[:_MAX_CONSIDERED]),
    ]
    learnt = [training_fingerprints(version.checksum) or () for version in versions]
    stories: dict[str, TrialArticle] = {}
    for revision_id, summary_id, body in rows:
        key = fingerprint(body)
        is_learnt = any(key in keys for keys in learnt)
        stories.setdefault(key, TrialArticle(revision_id, summary_id, is_learnt))
    ranked = sorted(stories.values(), key=lambda story: (not story.summary_id, story.is_learnt))
    return ranked[:TRIAL_SIZE]
