"""Daily edits as CSV. docs/timings.md describes each column."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Case, Exists, OuterRef, Q, Value, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.utils import timezone

from editorapp.articles.models import Revision
from editorapp.desk.models import RATINGS, Claim
from editorapp.studies.exports import spreadsheets
from editorapp.studies.records import HELP_COLUMNS, edit_records
from editorapp.studies.results.daily import daily_edits, start_of
from editorapp.studies.results.outcomes import published_unchanged

COLUMNS = (
    "edit", "started_at", "submitted_at", "state", "purpose", "editor", "article", "revision",
    "slot", "limit", "slot_order", "model_version",
    "draft", "draft_length", "draft_over", "final", "final_length", "edit_distance",
    "edit_seconds", "first_key_seconds", "idle_seconds", "paused_seconds", "hidden_seconds",
    "waiting_seconds", "rating_seconds",
    "input_events", "characters_inserted", "characters_deleted",
    *RATINGS, "ratings_asked", "rule", "origin", "review", "skip_reason",
    *HELP_COLUMNS, "help_taken", "help_undone", "ended_at",
    "published_unchanged", "publication_seconds", "warnings_shown", "warnings_acted_on",
    "url", "section",
)  # fmt: skip


def csv_lines(first: date | None, last: date | None, editor: User | None = None) -> Iterator[str]:
    edits = daily_edits(first, last)
    if editor:
        edits = edits.filter(claim__editor=editor)
    extra: dict[str, Any] = {
        "editor": "claim__editor__username",
        "url": "claim__article__url",
        "section": "claim__article__section",
        "ended_at": Coalesce("claim__submitted_at", "claim__finished_at"),
        "published_unchanged": published_unchanged(),
        **{name: name for name in ("publication_seconds", "warnings_shown", "warnings_acted_on")},
    }
    if last and last < timezone.localdate():
        extra |= _columns_as_of(start_of(last) + timedelta(days=1))
    return spreadsheets.csv_lines(COLUMNS, edit_records(edits, extra))


def _columns_as_of(time: datetime) -> dict[str, Any]:
    """Return the columns that can change after an edit's day, as they stood just before `time`.

    A submission that was taken back counts as pending, since cancelling that leaves no trace of it.
    """
    of_article = Q(article=OuterRef("claim__article"))
    updates = Revision.objects.filter(
        of_article, pk__gt=OuterRef("claim__revision"), received_at__lt=time
    )
    resubmissions = Claim.objects.daily().filter(
        of_article, pk__gt=OuterRef("claim"), submitted_at__lt=time
    )
    is_replaced = Exists(resubmissions) | (Q(claim__reviewed_at=None) & Exists(updates))
    is_decided = Q(claim__reviewer__isnull=False, claim__reviewed_at__lt=time)
    review = Case(
        When(claim__review="", then=Value("")),
        When(Q(claim__review=Claim.Review.SUPERSEDED) & is_replaced, then="claim__review"),
        When(is_decided & Q(claim__review=Claim.Review.APPROVED), then="claim__review"),
        When(is_decided, then=Value(Claim.Review.RETURNED.value)),
        default=Value(Claim.Review.PENDING.value),
    )
    rated_later = Q(claim__finished_at__gte=time)
    ratings = {name: Case(When(rated_later, then=None), default=name) for name in RATINGS}
    was_pending = Q(Exact(review, Claim.Review.PENDING.value))
    return {
        "review": review,
        "published_unchanged": published_unchanged(was_pending),
        "publication_seconds": Case(When(was_pending, then=None), default="publication_seconds"),
        **ratings,
    }
