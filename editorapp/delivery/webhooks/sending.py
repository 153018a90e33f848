"""A worker's part: posting each delivery, and deciding what the answer means."""

import logging
import threading
import time
from collections import defaultdict
from contextlib import closing
from datetime import timedelta
from http import HTTPStatus

from django.utils import timezone
from django.utils.translation import gettext_noop

from editorapp.articles.models import held_back
from editorapp.core.encryption import UnreadableSecretError, decrypt
from editorapp.core.outbound.addresses import Target
from editorapp.core.outbound.connections import Deadline, RequestError, connect, retry_after
from editorapp.core.outbound.models import UNREADABLE
from editorapp.delivery.webhooks import subscriptions
from editorapp.delivery.webhooks.models import TAKEDOWNS, WITH_TEXT, Delivery, Webhook
from editorapp.delivery.webhooks.outbox import DELIVER_TASK
from editorapp.delivery.webhooks.payloads import body_of
from editorapp.delivery.webhooks.signatures import signed_headers
from editorapp.desk.models import Summary
from editorapp.desk.publishing import apply_times
from editorapp.jobs.models import LeaseLostError
from editorapp.jobs.running import is_stopping, run_next

MAX_SECONDS: float = 15

_sending: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)
"""By webhook. Each takes one thread at most."""

logger = logging.getLogger(__name__)


def start_due() -> bool:
    """Wake a worker for what time alone makes due, and tell whether there is any webhook."""
    if not Webhook.objects.exists():
        return False
    apply_times()
    for webhook_id in set(Delivery.due().values_list("webhook", flat=True)):
        DELIVER_TASK.send(webhook_id)
    return True


def deliver_all(webhook_id: int) -> None:
    """Send what is due to one receiver, unless another thread is at it."""
    if not _sending[webhook_id].acquire(blocking=False):
        return
    try:
        while not is_stopping() and run_next(
            Delivery.due().filter(webhook=webhook_id).order_by("due_at", "pk"), _deliver
        ):
            pass
    finally:
        _sending[webhook_id].release()


def _deliver(delivery: Delivery) -> None:
    try:
        _stop_if_taken_down(delivery)
        status = _post(delivery)
    except UnreadableSecretError:
        _fail(delivery, RequestError(UNREADABLE))
    except RequestError as error:
        _fail(delivery, error)
    else:
        delivery.finish(detail=f"HTTP {status}")


def _stop_if_taken_down(delivery: Delivery) -> None:
    """Drop or put off a delivery whose text must not leave, and raise `LeaseLostError`."""
    if delivery.event not in WITH_TEXT:
        return
    later_takedowns = Delivery.objects.filter(
        webhook=delivery.webhook_id,
        article_key=delivery.article_key,
        slot_name=delivery.slot_name,
        event__in=TAKEDOWNS,
        pk__gt=delivery.pk,
    )
    if delivery.summary_id is None or later_takedowns.exists():
        delivery.finish(Delivery.State.DROPPED, detail="")
        raise LeaseLostError
    if Summary.objects.filter(held_back(), pk=delivery.summary_id).exists():
        # It has just expired, and `start_due` will record the takedown.
        delivery.save_progress(due_at=timezone.now() + timedelta(seconds=1))
        delivery.requeue()
        raise LeaseLostError


def _post(delivery: Delivery) -> int:
    """Return the status with which the receiver accepted it, or raise `RequestError`."""
    webhook = delivery.webhook
    target = Target.of(webhook.url)
    secret = decrypt(webhook.encrypted_secret)
    body = body_of(delivery)
    headers = {
        "Host": target.authority,
        "User-Agent": "Tanzaku",
        "Content-Type": "application/json",
        **target.authorization,
        **signed_headers(secret, delivery.message_id, int(time.time()), body),
    }
    deadline = Deadline(MAX_SECONDS)
    with connect(target, deadline, allows_private=webhook.allows_private) as connection:
        _stop_if_taken_down(delivery)  # Connecting may have taken seconds.
        connection.request("POST", target.path, body, headers, preload_content=False)
        with closing(connection.getresponse()) as response:
            status, retry_seconds = response.status, retry_after(response)
    if status == HTTPStatus.GONE:
        subscriptions.pause(webhook)
    if not HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
        raise RequestError(_explain_status(status), f"HTTP {status}", retry_seconds)
    return status


def _explain_status(status: int) -> str:
    if status == HTTPStatus.GONE:
        return gettext_noop("The receiver wants no more messages, so the webhook was paused.")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return gettext_noop("The receiver refused access. Check its secret, and any password.")
    if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        return gettext_noop("The receiver redirects. Give the address that it leads to.")
    return gettext_noop("The receiver did not accept the message.")


def _fail(delivery: Delivery, error: RequestError) -> None:
    delivery.back_off(error.message, error.detail, error.retry_seconds)
    if error.message != delivery.error:
        logger.warning("The webhook %r fails: %s", delivery.webhook.name, error.message)
