"""The life of a summary: published, replaced, stale, withdrawn. No row is ever removed."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from editorapp import rows
from editorapp.articles.models import Article, held_back
from editorapp.desk import queue
from editorapp.desk.models import Claim, Edit, Purpose, Summary
from editorapp.prepared import Prepared


def live() -> QuerySet[Summary]:
    """What readers see now, or will once their articles may go out."""
    return Summary.objects.filter(is_current=True, withdrawn_at=None)


def outgoing() -> QuerySet[Summary]:
    """All that readers may be told of: to show it, or if it `is_held_back`, to take it down.

    Asking ends the holds that are over, so an embargo passes on time with no worker running.
    """
    over = Summary.objects.filter(is_current=True, hold__gt="").exclude(held_back())
    if over.exists():
        with transaction.atomic():
            over.update(hold="", changed_at=timezone.now())
    told = Summary.objects.filter(is_current=True).exclude(hold=Summary.Hold.UNSEEN)
    return told.annotate(is_held_back=Q(hold=Summary.Hold.RECALLED), modified_at=F("changed_at"))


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
    current = {summary.slot_id: summary for summary in _current(claim.article_id)}
    fresh = []
    for edit in (edit for edit in edits if edit.text and edit.purpose == Purpose.DAILY):
        if old := current.get(edit.slot_id):
            if old.text == edit.text and not (old.stale_at or old.withdrawn_at):
                continue
            rows.update(old, is_current=False)
        hold = (old.hold or Summary.Hold.RECALLED.value) if old else Summary.Hold.UNSEEN.value
        fresh.append((edit.slot_id, edit.pk, edit.text, hold if claim.article.is_held_back else ""))
    rows.insert(Summary, ["slot", "edit", "text", "hold"], fresh, article=claim.article)


@Prepared
def _current(article_id: int) -> QuerySet[Summary]:
    return Summary.objects.filter(article=article_id, is_current=True)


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
    shown = Summary.objects.filter(article__in=articles, is_current=True, hold="")
    shown.filter(held_back()).update(hold=Summary.Hold.RECALLED, changed_at=now)
    pending = Claim.objects.filter(article__in=updated, review=Claim.Review.PENDING)
    pending.update(review=Claim.Review.SUPERSEDED)
    queue.refresh([article.pk for article in articles])
