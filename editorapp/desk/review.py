"""A desk chief's decision on a submission. The first decision stands."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.locks import lock_articles
from editorapp.articles.models import cancelled
from editorapp.core.refusal import RefusalError
from editorapp.desk import queue
from editorapp.desk.blinding import hidden_from
from editorapp.desk.models import Claim
from editorapp.desk.publishing import live, publish


def pending() -> QuerySet[Claim]:
    """Return the submissions to review: replacements first, then the urgent, then the oldest."""
    replaces = Exists(live().filter(article=OuterRef("article")))
    waiting = Claim.objects.filter(review=Claim.Review.PENDING, article__erased_at=None)
    waiting = waiting.exclude(cancelled())
    return waiting.order_by(replaces.desc(), "-article__is_urgent", "submitted_at")


def pending_for(chief: User) -> QuerySet[Claim]:
    """Return the submissions to review, except those that a study keeps from this chief."""
    return pending().exclude(article__in=hidden_from(chief))


@transaction.atomic
def approve(claim: Claim, chief: User) -> None:
    _decide(claim, chief, Claim.Review.APPROVED, "")
    claim.refresh_from_db()  # An embargo may have come since the page was read.
    publish(claim, claim.edits.all())


@transaction.atomic
def send_back(claim: Claim, chief: User, note: str) -> None:
    if not note.strip():
        raise RefusalError(_("Write what the editor should change."))
    _decide(claim, chief, Claim.Review.RETURNED, note.strip())
    queue.refresh([claim.article_id])


def _decide(claim: Claim, chief: User, decision: Claim.Review, note: str) -> None:
    lock_articles(pk=claim.article_id)
    undecided = Claim.objects.filter(pk=claim.pk, review=Claim.Review.PENDING)
    if not undecided.filter(article__erased_at=None).update(
        review=decision, reviewer=chief, reviewed_at=timezone.now(), review_note=note
    ):
        raise RefusalError(
            _("Nothing was changed: that submission has been decided, or its article updated.")
        )
