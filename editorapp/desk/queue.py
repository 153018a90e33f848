"""Which articles need an editor, and in what order.

The queue is a table of its own, so that finding its head costs the same however many articles
are done with.
"""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from editorapp.articles.holds import apply_expiries
from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Dispatch, Revision, cancelled
from editorapp.core.locks import lock_rows
from editorapp.desk import sections
from editorapp.desk.blinding import hidden_from
from editorapp.desk.models import Claim, Dismissal, Purpose, QueueEntry, Summary


def enqueue_new_articles(revisions: Sequence[Revision], **kwargs: Any) -> None:
    """Queue articles that have only just come. They have no past for `refresh` to look into."""
    first_revisions = [revision for revision in revisions if revision.number == 1]
    dispatches = Dispatch.objects.filter(
        pk__in=[revision.article.key for revision in first_revisions]
    )
    cancelled_keys = {dispatch.pk for dispatch in dispatches if dispatch.is_cancelled}
    QueueEntry.objects.bulk_create(
        QueueEntry(
            revision_id=revision.pk,
            article_id=revision.article_id,
            priority=int(revision.article.is_urgent),
        )
        for revision in first_revisions
        if revision.article.key not in cancelled_keys
    )


def refresh(article_ids: Collection[int]) -> None:
    """Derive these articles' entries anew. The caller has changed them, and holds their locks."""
    # A correction is of one slot, so it does not deal with an update to the story.
    settled = Claim.objects.daily().filter(revision=OuterRef("pk"), submitted_at__isnull=False)
    settled = settled.exclude(origin=Claim.Origin.CORRECTION)
    wanted = Revision.objects.filter(article__in=article_ids, is_current=True, dismissal=None)
    wanted = wanted.exclude(article__reservation__is_lifted=False).exclude(cancelled())
    found = wanted.values_list("pk", "article", "article__is_urgent", Exists(settled), is_stale())
    sent_back = Claim.objects.reopened().filter(article__in=article_ids)
    returns = {claim.article_id: claim for claim in sent_back}
    handed_over = handovers(article_ids)
    entries = []
    for revision_id, article_id, is_urgent, is_settled, has_stale in found:
        entry = QueueEntry(revision_id=revision_id, article_id=article_id, priority=int(is_urgent))
        returned = returns.get(article_id)
        if has_stale:
            entry.priority = QueueEntry.Priority.STALE
        elif returned:
            entry.priority = QueueEntry.Priority.RETURNED
            entry.author_id, entry.returned_at = returned.editor_id, returned.reviewed_at
        if handover := handed_over.get(article_id):
            entry.priority = max(entry.priority, QueueEntry.Priority.RETURNED)
            entry.author_id = handover.handed_to_id
            can_wait = handover.handed_to_id and not (is_urgent or has_stale)
            entry.returned_at = handover.finished_at if can_wait else None
        if returned or not is_settled:
            entries.append(entry)
    QueueEntry.objects.filter(article__in=article_ids).delete()
    QueueEntry.objects.bulk_create(entries)


def handovers(article_ids: Collection[int]) -> dict[int, Claim]:
    """Return each article's handover, unless someone has since submitted or skipped it."""
    if not article_ids:
        return {}
    claims = Claim.objects.daily()
    is_ended = Q(state=Claim.State.SKIPPED) | Q(submitted_at__isnull=False)
    later = claims.filter(is_ended, article=OuterRef("article"), pk__gt=OuterRef("pk"))
    found = claims.filter(article__in=article_ids, skip_reason=Claim.SkipReason.HANDED_OVER)
    return {claim.article_id: claim for claim in found.filter(~Exists(later))}


@transaction.atomic
def dismiss(revision: Revision, chief: User) -> None:
    """Take the article out of the queue, until it is updated or someone opens it."""
    lock_articles(pk=revision.article_id)
    Dismissal.objects.get_or_create(revision=revision, defaults={"chief": chief})
    refresh([revision.article_id])


def is_stale() -> Exists:
    """Return a condition on revisions: the article has a stale summary in an active slot."""
    shown = Summary.objects.filter(is_current=True, withdrawn_at=None, slot__is_active=True)
    return Exists(shown.filter(article=OuterRef("article"), stale_at__isnull=False))


def live_claims() -> QuerySet[Claim]:
    """Return the claims that keep their articles from other editors."""
    return Claim.objects.daily().filter(state=Claim.State.EDITING, expires_at__gt=timezone.now())


def entries_for(editor: User) -> QuerySet[QueueEntry]:
    """Return what this editor would be handed: by priority, and then the newest first."""
    apply_expiries()
    now = timezone.now()
    is_held = Q(state=Claim.State.EDITING, expires_at__gt=now)
    is_skipped = Q(state=Claim.State.SKIPPED, editor=editor, revision=OuterRef("pk"))
    later = Claim.objects.filter(article=OuterRef("article"), pk__gt=OuterRef("pk"))
    is_skipped &= Q(~Exists(later.filter(handed_to=editor)))  # Unless it was handed back.
    blocking_claims = Claim.objects.filter(
        is_held | is_skipped, article=OuterRef("article"), purpose=Purpose.DAILY
    )
    # What was sent back waits a while for its author.
    waited_since = now - timedelta(seconds=settings.TANZAKU_CLAIM_SECONDS)
    is_free = Q(returned_at=None) | Q(returned_at__lte=waited_since) | Q(author=editor)
    entries = QueueEntry.objects.filter(is_free, ~Exists(blocking_claims))
    entries = entries.filter(sections.entries_in(sections.chosen_by(editor)))
    if hidden := hidden_from(editor):
        entries = entries.exclude(article__in=hidden)
    return entries.order_by("-priority", "-revision_id")


def lock_entry(revision_id: int) -> QueueEntry | None:
    """Lock an entry and its article. Return None if it has gone, or another transaction has it."""
    entries = QueueEntry.objects.filter(pk=revision_id).select_related(
        "revision__article__dispatch"
    )
    return lock_rows(entries, of=("self", "revision__article"), skip_locked=True).first()
