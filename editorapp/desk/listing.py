"""The queue as a list: searched, filtered, and labelled with where each article stands."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Revision, held_back
from editorapp.desk import queue
from editorapp.desk.models import Claim, QueueEntry, Reservation, Summary
from editorapp.desk.publishing import live
from summarizer.checks.parsed_text import normalised

_FIRST_DAY, _LAST_DAY = date(1000, 1, 1), date(9000, 1, 1)  # Safe in any time zone.


class Show(models.TextChoices):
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


def _conditions() -> dict[Show, Q]:
    of_article = {"article": OuterRef("article")}
    withdrawn = Summary.objects.filter(is_current=True, withdrawn_at__isnull=False, **of_article)
    return {
        Show.WAITING: Q(entry__isnull=False),
        Show.URGENT: Q(article__is_urgent=True),
        Show.STALE: Q(queue.is_stale()),
        Show.RETURNED: Q(Exists(Claim.objects.filter(review=Claim.Review.RETURNED, **of_article))),
        Show.SKIPPED: Q(Exists(_skips()), entry__isnull=False),
        Show.PENDING: Q(Exists(Claim.objects.filter(review=Claim.Review.PENDING, **of_article))),
        Show.PUBLISHED: Q(Exists(live().filter(**of_article))),
        Show.WITHDRAWN: Q(Exists(withdrawn)),
        Show.HELD: held_back(),
    }


def _skips() -> QuerySet[Claim]:
    skipped = Claim.objects.daily().filter(revision=OuterRef("pk"), state=Claim.State.SKIPPED)
    return skipped.order_by("-pk")


def listed(show: Show, words: str = "", day: date | None = None) -> QuerySet[Any, int]:
    """Ids of current revisions that have all the `words`, whatever their width or case."""
    if show == Show.WAITING and not (words or day):  # The usual page needs only the queue's index.
        return QueueEntry.objects.order_by("-priority", "-revision_id").values_list("pk", flat=True)
    found = Revision.objects.filter(_conditions().get(show, Q()), is_current=True)
    if show == Show.PUBLISHED:
        found = found.exclude(held_back())
    found = found.exclude(article__in=Reservation.objects.filter(is_lifted=False).values("article"))
    for word in normalised(words).split():
        found = found.filter(search_text__contains=word)
    if day:
        start = timezone.make_aware(datetime.combine(min(max(day, _FIRST_DAY), _LAST_DAY), time()))
        found = found.filter(received_at__gte=start, received_at__lt=start + timedelta(days=1))
    order = ["-entry__priority"] if show == Show.WAITING else []
    return found.order_by(*order, "-pk").values_list("pk", flat=True)


def described(ids: Sequence[int]) -> list[Revision]:
    """Each with `is_waiting`, `is_stale` and so on, its `holder`, and its last `skip_reason`."""
    flags = {
        f"is_{show}": Case(When(condition, then=True), default=False)
        for show, condition in _conditions().items()
    }
    revisions = (
        Revision.objects.select_related("article__dispatch")
        .defer("search_text")
        .annotate(
            holder=Subquery(
                queue.held().filter(article=OuterRef("article")).values("editor__username")
            ),
            skip_reason=Subquery(_skips().values("skip_reason")[:1]),
            **flags,
        )
    )
    by_id = revisions.in_bulk(ids)
    return [by_id[pk] for pk in ids]
