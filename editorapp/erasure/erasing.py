"""Erasing articles. Their rows stay, without text, so that timings and the feeds' removals do.

tests/erasure/test_fields.py lists every field that can hold text, and what becomes of it.
"""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles import search_index
from editorapp.articles.locks import lock_keys
from editorapp.articles.models import Article, Dispatch, ErasedText, Revision
from editorapp.audit import log
from editorapp.audit.models import Action, Agent
from editorapp.core.locks import lock_names
from editorapp.core.refusal import RefusalError
from editorapp.drafting.versions import MODELS_LOCK
from editorapp.erasure import desk, drafting, learning, sources, sqlite_file, studies
from editorapp.erasure.targets import Targets
from editorapp.studies.planning.changes import PLANS_LOCK
from editorapp.studies.running.blind_rating import RATINGS_LOCK

BATCH_SIZE = 500
"""The most articles to erase in one call, since editors may have to wait for it."""


def erase(
    article_ids: Collection[int],
    actor: log.Actor,
    confirmed_studies: Collection[str] = (),
    condition: Q | None = None,
) -> int:
    """Erase all the articles or none, and return how many had not been erased before.

    Refuse if one is in a running study that is not named in `confirmed_studies`.
    Spare those that, once they are locked, do not meet `condition`.
    """
    articles = Article.objects.filter(condition or Q(), pk__in=article_ids)
    unlocked = Targets(articles)
    upload_ids = sources.open_uploads_with(unlocked)  # Reading files is too slow to do under locks.
    is_for_age = actor == Agent.RETENTION
    with transaction.atomic():
        for name in (MODELS_LOCK, PLANS_LOCK, RATINGS_LOCK):
            lock_names([name])
        lock_keys(unlocked.keys)
        targets = Targets(articles.filter(pk__in=unlocked.ids))
        study_names = studies.running_with(targets.ids)
        require_confirmed(study_names.values(), confirmed_studies)
        if targets.ids:
            _erase_rows(targets, is_for_age=is_for_age)
            sources.erase(targets, upload_ids)
            sqlite_file.scrub_after_commit()
        if not is_for_age:
            _bar_for_ever(article_ids)
        for article in targets.articles:
            log.record(actor, Action.ERASED, article.key, study_names.get(article.pk, ""))
    return len(targets.ids)


def require_confirmed(study_names: Collection[str], confirmed_studies: Collection[str]) -> None:
    if unconfirmed := sorted(set(study_names) - set(confirmed_studies)):
        message = _("Nothing was erased: the running study “%(name)s” would lose an article.")
        raise RefusalError(message % {"name": unconfirmed[0]})


def _erase_rows(targets: Targets, *, is_for_age: bool) -> None:
    search_index.erase(targets.ids)
    drafting.stop_jobs(targets)
    desk.end_work(targets)  # It measures the texts, so it goes before any is changed.
    studies.erase(targets)
    desk.erase(targets, is_news=not is_for_age)  # Old news must not head the feeds.
    drafting.erase(targets)
    learning.erase(targets)
    ErasedText.objects.bulk_create(targets.hashes.values(), ignore_conflicts=True)
    # With no current revision, an article is in no list, queue, search or export.
    Revision.objects.filter(article__in=targets.ids).update(title="", body="", is_current=False)
    Dispatch.objects.filter(pk__in=targets.keys).delete()
    Article.objects.filter(pk__in=targets.ids).update(
        erased_at=timezone.now(),
        is_key_reusable=is_for_age,
        url="",
        section="",
        former_sections="",
        is_urgent=False,
    )


def _bar_for_ever(article_ids: Collection[int]) -> None:
    """Refuse any text under the articles' ids, and their texts under any id."""
    Article.objects.filter(pk__in=article_ids).update(is_key_reusable=False)
    checksums = Revision.objects.filter(article__in=article_ids).values("checksum")
    ErasedText.objects.filter(pk__in=checksums).update(key="")
