"""Making a token, and knowing it again."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from editorapp.api.models import ApiToken

_PREFIX = "tzk_"  # Tells it from a feed token, and lets a scanner find one that has leaked.
_PRECISION = timedelta(minutes=1)


def issue(name: str, user: User) -> str:
    """Returns the token, which cannot be shown again."""
    secret = _PREFIX + secrets.token_urlsafe(32)
    ApiToken.objects.create(name=name, user=user, digest=_digest(secret))
    return secret


def use(secret: str) -> ApiToken | None:
    """`None` if it is unknown or revoked, or its account may not sign in."""
    found = ApiToken.objects.filter(digest=_digest(secret), user__is_active=True)
    token, now = found.select_related("user").first(), timezone.now()
    # Most calls only read, and should not have to wait for a turn to write.
    if token and (token.used_at is None or token.used_at < now - _PRECISION):
        ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
