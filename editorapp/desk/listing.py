"""The queue as a list: searched, filtered, and labelled with where each article stands."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db import models
from django.db.models import (
    Case,
    Exists,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
    When,
    prefetch_related_objects,
)
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.articles.holds import apply_expiries
from editorapp.articles.models import Dispatch, Revision, held_back
from editorapp.articles.search import has_words
from editorapp.desk import queue
from editorapp.desk.models import Claim, QueueEntry, Reservation, Summary

_FIRST_DAY, _LAST_DAY = date(1000, 1, 1), date(9000, 1, 1)  # Safe in any time zone.


class ListFilter(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    URGENT = "urgent", _("Urgent")
    STALE = "stale", _("Stale")
    RETURNED = "returned", _("Sent back")
    SKIPPED = "skipped", _("Skipped")
    PENDING = "pending", _("In review")
    PUBLISHED = "published", _("Published")
    WITHDRAWN = "withdrawn", _("Withdrawn")
    HELD = "held", _("Held back")
    ALL = "all", _("All")


def _conditions() -> dict[ListFilter, Q]:
    claims = Claim.objects.filter(article=OuterRef("article"))
    summaries = Summary.objects.filter(article=OuterRef("article"), is_current=True)
    return {
        ListFilter.WAITING: Q(entry__isnull=False),
        ListFilter.URGENT: Q(article__is_urgent=True),
        ListFilter.STALE: Q(queue.is_stale()),
        ListFilter.RETURNED: Q(Exists(claims.filter(review=Claim.Review.RETURNED))),
        ListFilter.SKIPPED: Q(Exists(_skips()), entry__isnull=False),
        ListFilter.PENDING: Q(Exists(claims.filter(review=Claim.Review.PENDING))),
        ListFilter.PUBLISHED: Q(Exists(summaries.filter(withdrawn_at=None))),
        ListFilter.WITHDRAWN: Q(Exists(summaries.exclude(withdrawn_at=None))),
        ListFilter.HELD: held_back(),
    }


def _candidates() -> dict[ListFilter, Q]:
    """Return quick first cuts for the filters that few articles pass. SQLite would try them all."""
    queued = Q(pk__in=QueueEntry.objects.values("pk"))
    claimed = Claim.objects.values("article")
    summarised = Summary.objects.filter(is_current=True).values("article")
    return {
        ListFilter.WAITING: queued,
        ListFilter.SKIPPED: queued,
        ListFilter.STALE: Q(article__in=summarised.filter(stale_at__isnull=False)),
        ListFilter.RETURNED: Q(article__in=claimed.filter(review=Claim.Review.RETURNED)),
        ListFilter.PENDING: Q(article__in=claimed.filter(review=Claim.Review.PENDING)),
        ListFilter.WITHDRAWN: Q(article__in=summarised.filter(withdrawn_at__isnull=False)),
        ListFilter.HELD: Q(article__in=Dispatch.objects.filter(held_back()).values("article__pk")),
    }


def _skips() -> QuerySet[Claim]:
    skipped = Claim.objects.daily().filter(revision=OuterRef("pk"), state=Claim.State.SKIPPED)
    return skipped.order_by("-pk")


def search_revision_ids(
    show: ListFilter, words: str = "", day: date | None = None
) -> QuerySet[Any, int]:
    """Return the ids of current revisions that have all the `words`, in any width or case."""
    apply_expiries()
    if show == ListFilter.WAITING and not (words or day):  # The queue's index is enough for this.
        return QueueEntry.objects.order_by("-priority", "-revision_id").values_list("pk", flat=True)
    found = Revision.objects.filter(_conditions().get(show, Q()), is_current=True)
    found = found.filter(_candidates().get(show, Q()))
    if show == ListFilter.PUBLISHED:
        found = found.exclude(held_back())
    found = found.exclude(article__in=Reservation.objects.filter(is_lifted=False).values("article"))
    found = found.filter(has_words(words))
    if day:
        start = timezone.make_aware(datetime.combine(min(max(day, _FIRST_DAY), _LAST_DAY), time()))
        found = found.filter(received_at__gte=start, received_at__lt=start + timedelta(days=1))
    order = ["-entry__priority"] if show == ListFilter.WAITING else []
    return found.order_by(*order, "-pk").values_list("pk", flat=True)


def revisions_with_status(ids: Sequence[int]) -> list[Revision]:
    """Return the revisions, with an `is_…` flag for each filter, `holder` and `skip_reason`."""
    flags = {
        f"is_{show}": Case(When(condition, then=True), default=False)
        for show, condition in _conditions().items()
    }
    holder = queue.live_claims().filter(article=OuterRef("article")).values("editor__username")
    skip_reason = _skips().values("skip_reason")[:1]
    revisions = Revision.objects.annotate(holder=holder, skip_reason=skip_reason, **flags)
    by_id = revisions.select_related("article__dispatch").defer("search_text").in_bulk(ids)
    return [by_id[pk] for pk in ids]


def with_summaries(revisions: list[Revision]) -> list[Revision]:
    """Return the revisions, each with its article's `published` summaries, shortest slot first."""
    shown = Summary.objects.filter(is_current=True, withdrawn_at=None).exclude(held_back())
    shown = shown.select_related("slot").order_by("slot__limit")
    prefetch_related_objects(revisions, Prefetch("article__summaries", shown, "published"))
    return revisions
