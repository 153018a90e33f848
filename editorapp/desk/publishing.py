"""The life of a summary: published, replaced, stale, withdrawn. No row is ever removed."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from editorapp.articles.models import Article
from editorapp.desk import queue
from editorapp.desk.models import Claim, Edit, Purpose, Summary


def live() -> QuerySet[Summary]:
    """What readers see now."""
    return Summary.objects.filter(is_current=True, withdrawn_at=None)


def withdrawals(claim: Claim) -> dict[int, Summary]:
    """The article's summaries that stand withdrawn, by slot."""
    if claim.origin == Claim.Origin.NEW:
        return {}
    found = Summary.objects.filter(article=claim.article_id, is_current=True).exclude(
        withdrawn_at=None
    )
    return {summary.slot_id: summary for summary in found.select_related("withdrawn_by")}


def publish(claim: Claim, edits: Iterable[Edit]) -> None:
    """Call it within a transaction, for a claim on the article's current text.

    An empty text leaves its slot withdrawn.
    """
    found = Summary.objects.filter(article=claim.article_id, is_current=True)
    current = {summary.slot_id: summary for summary in found}
    fresh = []
    for edit in (edit for edit in edits if edit.text and edit.purpose == Purpose.DAILY):
        if old := current.get(edit.slot_id):
            if old.text == edit.text and not (old.stale_at or old.withdrawn_at):
                continue
            found.filter(pk=old.pk).update(is_current=False)
        fresh.append(
            Summary(article_id=claim.article_id, slot_id=edit.slot_id, edit=edit, text=edit.text)
        )
    Summary.objects.bulk_create(fresh)


@transaction.atomic
def withdraw(summary: Summary, chief: User, reason: str) -> bool:
    """Returns False if it has been replaced or withdrawn already."""
    now = timezone.now()
    found = live().filter(pk=summary.pk)
    if not found.update(
        withdrawn_at=now, withdrawn_by=chief, withdrawal_reason=reason, changed_at=now
    ):
        return False
    queue.refresh([summary.article_id])
    return True


def take_note(articles: Sequence[Article], updated: Sequence[Article], **_: Any) -> None:
    """After an update, what is published is stale, and what waits for review is queued again."""
    now = timezone.now()
    live().filter(article__in=updated, stale_at=None).update(stale_at=now, changed_at=now)
    pending = Claim.objects.filter(article__in=updated, review=Claim.Review.PENDING)
    pending.update(review=Claim.Review.SUPERSEDED)
    queue.refresh([article.pk for article in articles])
