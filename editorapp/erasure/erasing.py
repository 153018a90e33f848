"""Erasing articles. Their rows stay, without text, so that timings and the feeds' removals do.

tests/erasure/test_fields.py lists every field that can hold text, and what becomes of it.
"""

from collections.abc import Collection

from django.db import transaction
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
    article_ids: Collection[int], actor: log.Actor, confirmed_studies: Collection[str] = ()
) -> int:
    """Erase all the articles or none, and return how many had not been erased before.

    Refuse if one is in a running study that is not named in `confirmed_studies`.
    """
    unlocked = Targets(article_ids)
    upload_ids = sources.open_uploads_with(unlocked)  # Reading files is too slow to do under locks.
    with transaction.atomic():
        for name in (MODELS_LOCK, PLANS_LOCK, RATINGS_LOCK):
            lock_names([name])
        lock_keys(unlocked.keys)
        targets = Targets(article_ids)
        study_names = studies.running_with(targets.ids)
        require_confirmed(study_names.values(), confirmed_studies)
        if targets.ids:
            # Old news must not push today's off the first page of the feeds.
            _erase_rows(targets, is_news=actor != Agent.RETENTION)
            sources.erase(targets, upload_ids)
            sqlite_file.scrub_after_commit()
        for article in targets.articles:
            log.record(actor, Action.ERASED, article.key, study_names.get(article.pk, ""))
    return len(targets.ids)


def require_confirmed(study_names: Collection[str], confirmed_studies: Collection[str]) -> None:
    if unconfirmed := sorted(set(study_names) - set(confirmed_studies)):
        message = _("Nothing was erased: the running study “%(name)s” would lose an article.")
        raise RefusalError(message % {"name": unconfirmed[0]})


def _erase_rows(targets: Targets, *, is_news: bool) -> None:
    search_index.erase(targets.ids)
    drafting.stop_jobs(targets)
    desk.end_work(targets)  # It measures the texts, so it goes before any is changed.
    studies.erase(targets)
    desk.erase(targets, is_news=is_news)
    drafting.erase(targets)
    learning.erase(targets)
    hashes = targets.fingerprints_by_checksum.items()
    ErasedText.objects.bulk_create(
        (ErasedText(checksum=checksum, fingerprint=opening) for checksum, opening in hashes),
        ignore_conflicts=True,
    )
    # With no current revision, an article is in no list, queue, search or export.
    Revision.objects.filter(article__in=targets.ids).update(title="", body="", is_current=False)
    Dispatch.objects.filter(pk__in=targets.keys).delete()
    Article.objects.filter(pk__in=targets.ids).update(
        erased_at=timezone.now(), url="", section="", former_sections="", is_urgent=False
    )
