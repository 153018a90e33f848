"""Recording deliveries in the transaction that makes the change, and having them sent again."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Article
from editorapp.core.refusal import RefusalError
from editorapp.delivery.webhooks.models import WITH_TEXT, Delivery, Event, Webhook, is_superseded
from editorapp.desk.models import Summary
from editorapp.desk.publishing import Change
from editorapp.jobs.models import JobQuerySet, JobState
from editorapp.jobs.queues import Queue, Task

DELIVER_TASK = Task("tanzaku.deliver", Queue.IMPORT)
WATCH_TASK = Task("tanzaku.watch_webhooks", Queue.IMPORT)

_EVENTS_AND_REASONS = {
    Change.PUBLISHED: (Event.PUBLISHED, ""),
    Change.CORRECTED: (Event.CORRECTED, ""),
    Change.STALE: (Event.STALE, ""),
    Change.WITHDRAWN: (Event.WITHDRAWN, "withdrawn"),
    Change.HELD: (Event.WITHDRAWN, "held"),
}


def record_change(change: Change, summaries: Sequence[Summary], **kwargs: Any) -> None:
    event, reason = _EVENTS_AND_REASONS[change]
    _record(event, reason, summaries)


@transaction.atomic
def record_erasure(article: Article) -> None:
    """Cut the article's deliveries off from its text, and tell receivers that it is removed.

    Call it under the article's lock, while the article still has its key and its summaries.
    """
    known = article.summaries.filter(is_current=True).exclude(hold=Summary.Hold.UNSEEN)
    _record(Event.REMOVED, "erased", list(known))
    with_text = Delivery.objects.filter(article_key=article.key, event__in=WITH_TEXT)
    with_text.update(summary=None)
    with_text.waiting().end(Delivery.State.DROPPED, detail="")


def send_test(webhook: Webhook) -> None:
    Delivery.objects.create(webhook=webhook, event=Event.TEST)
    DELIVER_TASK.send(webhook.pk)


def send_again(delivery: Delivery) -> None:
    """Send it now, under the same id. Refuse if it would undo a later message."""
    if not _restart(Delivery.objects.filter(pk=delivery.pk)):
        raise RefusalError(_("It is being sent now, or a later message has taken its place."))
    DELIVER_TASK.send(delivery.webhook_id)


def send_failed_again(webhook: Webhook) -> None:
    _restart(Delivery.failing().filter(webhook=webhook))
    DELIVER_TASK.send(webhook.pk)


def _record(event: Event, reason: str, summaries: Sequence[Summary]) -> None:
    webhook_ids = list(Webhook.objects.values_list("pk", flat=True))
    if not webhook_ids:
        return
    found = Summary.objects.filter(pk__in=[summary.pk for summary in summaries]).order_by("pk")
    rows = list(found.values_list("pk", "article__key", "slot__name"))
    # A correction or a withdrawal must not sit out the back-off of the message before it.
    earlier = Delivery.objects.waiting().filter(article_key__in={key for _pk, key, _slot in rows})
    earlier.update(due_at=timezone.now())
    Delivery.objects.bulk_create(
        Delivery(
            webhook_id=webhook_id,
            event=event,
            reason=reason,
            article_key=key,
            slot_name=slot_name,
            summary_id=summary_id if event in WITH_TEXT else None,
        )
        for summary_id, key, slot_name in rows
        for webhook_id in webhook_ids
    )
    for webhook_id in webhook_ids:
        DELIVER_TASK.send(webhook_id)


@transaction.atomic
def _restart(deliveries: JobQuerySet[Delivery]) -> int:
    lock_articles(key__in=deliveries.values("article_key"))  # No later message can come between.
    latest = deliveries.filter(~is_superseded(), state__in=(JobState.DONE, JobState.FAILED))
    ids = [*deliveries.waiting().values_list("pk", flat=True), *latest.values_list("pk", flat=True)]
    chosen = Delivery.objects.filter(pk__in=ids)
    chosen.retry()
    return chosen.waiting().update(due_at=timezone.now(), failing_since=None)
