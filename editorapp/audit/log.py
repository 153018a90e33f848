"""Writing to the admins' log. Do so in the transaction that makes the change."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction

from editorapp.audit.models import Action, Agent, AuditEntry
from editorapp.core.roles import roles_of

Actor = User | Agent


def record(actor: Actor, action: Action, subject: str = "", detail: str = "") -> None:
    who = {"agent": actor.value} if isinstance(actor, Agent) else {"username": actor.username}
    AuditEntry.objects.create(**who, action=action, subject=subject, detail=detail)


@contextmanager
def recording_roles(actor: Actor, user: User) -> Iterator[None]:
    """Record how the block changes the user's roles. A new or a blocked account has none."""
    with transaction.atomic():
        before = _stored_roles(user)
        yield
        if (after := _stored_roles(user)) != before:
            record(actor, Action.ROLES, user.username, f"{before} → {after}")


def _stored_roles(user: User) -> str:
    stored = User.objects.filter(pk=user.pk, is_active=True).first()
    return ", ".join(roles_of(stored)) if stored else "—"
