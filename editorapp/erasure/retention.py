"""Erasing articles once they are old enough."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from editorapp.articles.models import Dispatch, Revision
from editorapp.audit import log
from editorapp.audit.models import Action, Agent
from editorapp.desk.models import Claim, Reservation, Summary
from editorapp.erasure import erasing
from editorapp.erasure.models import Retention


def due(days: int) -> QuerySet[Revision]:
    """Return the current revisions of the articles that this period would erase today.

    It counts whole days, so that the costly erasure comes once a day.
    """
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    cutoff = midnight - timedelta(days=days)
    worked_on = Claim.objects.filter(article=OuterRef("article"), expires_at__gte=cutoff)
    published = Summary.objects.filter(article=OuterRef("article"), published_at__gte=cutoff)
    embargoed = Dispatch.objects.filter(Q(embargo__gte=cutoff) | Q(desk_embargo__gte=cutoff))
    old = Revision.objects.filter(is_current=True, received_at__lt=cutoff)
    old = old.filter(~Exists(worked_on), ~Exists(published))
    old = old.exclude(article__key__in=embargoed.values("pk"))
    return old.exclude(article__in=Reservation.objects.values("article"))


@transaction.atomic
def set_period(days: int | None, admin: User) -> None:
    retention = Retention.current()
    if retention.days != days:
        log.record(admin, Action.RETENTION, detail=f"{retention.days or '—'} → {days or '—'}")
        retention.days = days
        retention.save()


def erase_due() -> None:
    """Erase a batch of the oldest articles that are due, if retention is on."""
    if days := Retention.current().days:
        oldest = due(days).order_by("received_at").values_list("article", flat=True)
        if article_ids := list(oldest[: erasing.BATCH_SIZE]):
            is_due = Q(Exists(due(days).filter(article=OuterRef("pk"))))
            erasing.erase(article_ids, Agent.RETENTION, condition=is_due)
