"""Which articles need an editor, and in what order.

The queue is a table of its own, so that finding its head costs the same however many articles
are done with.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from editorapp import rows
from editorapp.articles.intake import Added
from editorapp.articles.models import Revision, cancelled
from editorapp.desk.models import Claim, Dismissal, QueueEntry, Summary
from editorapp.prepared import Prepared


def add_new(texts: Sequence[Added], **_: Any) -> None:
    """`refresh` for articles that have only just come, and so have no past to look into."""
    new = [text for text in texts if text.number == 1]
    if not new:
        return
    arrivals = Revision.objects.filter(pk__gte=min(text.revision_id for text in new))
    unwanted = set(arrivals.filter(cancelled()).values_list("pk", flat=True))
    entries = [(t.revision_id, t.article_id, int(t.is_urgent)) for t in new]
    names = ["revision", "article", "priority"]
    rows.insert(QueueEntry, names, (entry for entry in entries if entry[0] not in unwanted))


def refresh(article_ids: Collection[int]) -> None:
    """Call it in the transaction that changed these articles, their claims or their summaries."""
    # A correction is of one slot, so it does not deal with an update to the story.
    settled = Claim.objects.daily().filter(revision=OuterRef("pk"), submitted_at__isnull=False)
    settled = settled.exclude(origin=Claim.Origin.CORRECTION)
    wanted = Revision.objects.filter(article__in=article_ids, is_current=True, dismissal=None)
    wanted = wanted.exclude(article__reservation__is_lifted=False).exclude(cancelled())
    found = wanted.values_list("pk", "article", "article__is_urgent", Exists(settled), is_stale())
    sent_back = Claim.objects.filter(article__in=article_ids, review=Claim.Review.RETURNED)
    returns = {claim.article_id: claim for claim in sent_back}
    entries = []
    for revision_id, article_id, is_urgent, is_settled, has_stale in found:
        entry = QueueEntry(revision_id=revision_id, article_id=article_id, priority=int(is_urgent))
        returned = returns.get(article_id)
        if has_stale:
            entry.priority = QueueEntry.Priority.STALE
        elif returned:
            entry.priority = QueueEntry.Priority.RETURNED
            entry.author_id, entry.returned_at = returned.editor_id, returned.reviewed_at
        if returned or not is_settled:
            entries.append(entry)
    QueueEntry.objects.filter(article__in=article_ids).delete()
    QueueEntry.objects.bulk_create(entries)


@transaction.atomic
def dismiss(revision: Revision, chief: User) -> None:
    """Takes the article out of the queue, until it is updated or someone opens it."""
    Dismissal.objects.get_or_create(revision=revision, defaults={"chief": chief})
    refresh([revision.article_id])


def is_stale() -> Exists:
    """For a query of revisions. A retired slot cannot be brought up to date, so it is left out."""
    shown = Summary.objects.filter(is_current=True, withdrawn_at=None, slot__is_active=True)
    return Exists(shown.filter(article=OuterRef("article"), stale_at__isnull=False))


def held() -> QuerySet[Claim]:
    return _held(timezone.now())


def queue(editor: User) -> QuerySet[QueueEntry]:
    """What this editor would be handed: by priority, and then the newest first."""
    return _queue(editor.pk, *_now_and_lately())


def head(editor: User) -> QueueEntry | None:
    return next(iter(_head(editor.pk, *_now_and_lately())), None)


def _now_and_lately() -> tuple[datetime, datetime]:
    return (now := timezone.now()), now - timedelta(seconds=settings.TANZAKU_CLAIM_SECONDS)


def _held(now: datetime) -> QuerySet[Claim]:
    return Claim.objects.daily().filter(state=Claim.State.EDITING, expires_at__gt=now)


def _queue(editor_id: int, now: datetime, lately: datetime) -> QuerySet[QueueEntry]:
    skipped = Claim.objects.daily().filter(editor=editor_id, state=Claim.State.SKIPPED)
    return (
        QueueEntry.objects.exclude(article__in=_held(now).values("article"))
        .exclude(revision__in=skipped.values("revision"))
        .exclude(~Q(author=editor_id), returned_at__gt=lately)
        .order_by("-priority", "-revision_id")
    )


@Prepared
def _head(editor_id: int, now: datetime, lately: datetime) -> QuerySet[QueueEntry]:
    entries = _queue(editor_id, now, lately).select_related("revision__article__dispatch")
    return entries.defer("revision__search_text")[:1]
