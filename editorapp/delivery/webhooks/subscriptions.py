"""What an admin does with a webhook."""

from django.db import transaction
from django.utils.translation import gettext as _

from editorapp.core.encryption import encrypt
from editorapp.core.locks import exclusive, lock_table
from editorapp.core.refusal import RefusalError
from editorapp.delivery.webhooks.models import MAX_WEBHOOKS, Webhook
from editorapp.delivery.webhooks.outbox import WATCH_TASK, send_failed_again
from editorapp.delivery.webhooks.signatures import new_secret

_SETTINGS = ("name", "shown_url", "encrypted_url", "allows_private")


@exclusive("webhooks")
def add(webhook: Webhook) -> str:
    """Store a new webhook, and return its secret."""
    if Webhook.objects.count() >= MAX_WEBHOOKS:
        message = _("There can be %(number)s webhooks. Remove one first.")
        raise RefusalError(message % {"number": MAX_WEBHOOKS})
    webhook.save()
    WATCH_TASK.send()
    return replace_secret(webhook)


def change(webhook: Webhook) -> None:
    """Store the settings, and try what has failed with the old ones."""
    _update(webhook, **{name: getattr(webhook, name) for name in _SETTINGS})
    send_failed_again(webhook)


def replace_secret(webhook: Webhook) -> str:
    secret = new_secret()
    _update(webhook, encrypted_secret=encrypt(secret))
    return secret


def pause(webhook: Webhook) -> None:
    _update(webhook, is_paused=True)


def resume(webhook: Webhook) -> None:
    _update(webhook, is_paused=False)
    send_failed_again(webhook)


@transaction.atomic
def remove(webhook: Webhook) -> None:
    lock_table(Webhook)  # Or a publication that has read the webhooks would add a delivery for it.
    Webhook.objects.filter(pk=webhook.pk).delete()


@transaction.atomic
def _update(webhook: Webhook, **fields: object) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(**fields)
