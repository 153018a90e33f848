"""Erasing articles from claims, edits and summaries."""

from django.db.models import Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from editorapp.delivery.webhooks.outbox import record_erasure
from editorapp.desk import claims
from editorapp.desk.figures import store_text_figures
from editorapp.desk.models import (
    Claim,
    Edit,
    MeaningCheck,
    QueueEntry,
    Reservation,
    Summary,
    UnratedArticle,
)
from editorapp.erasure.studies import is_placeholder
from editorapp.erasure.targets import Targets


def end_work(targets: Targets) -> None:
    """End the open claims, and store the figures that are measured from the edits' texts."""
    theirs = Claim.objects.filter(article__in=targets.ids)
    claims.abandon(theirs)
    theirs.filter(state=Claim.State.RATING).update(
        state=Claim.State.DONE, finished_at=timezone.now()
    )
    unmeasured = Edit.objects.filter(claim__in=theirs, final_length=None)
    store_text_figures(unmeasured.select_related("draft", "slot"))
    for model in (QueueEntry, Reservation, UnratedArticle):
        model.objects.filter(article__in=targets.ids).delete()


def erase(targets: Targets, *, is_news: bool) -> None:
    Claim.objects.filter(article__in=targets.ids).update(skip_note="", review_note="")
    edits = Edit.objects.filter(claim__article__in=targets.ids)
    edits.update(warned_words=None)
    edits.exclude(is_placeholder()).update(text="")
    MeaningCheck.objects.filter(edit__in=edits).delete()
    _remove_summaries(targets, is_news=is_news)


def _remove_summaries(targets: Targets, *, is_news: bool) -> None:
    """Tell readers to take down what they may have. With `is_news`, at the head of the feeds."""
    for article in targets.articles:
        record_erasure(article)
    summaries = Summary.objects.filter(article__in=targets.ids)
    summaries.update(text="", withdrawal_reason="")
    summaries.filter(hold=Summary.Hold.UNSEEN).update(is_current=False)
    known = summaries.filter(is_current=True)
    withdrawn_at = Coalesce("withdrawn_at", Value(timezone.now()))
    known.update(withdrawn_at=withdrawn_at, hold="", is_listed=False)
    if is_news:
        known.change()
