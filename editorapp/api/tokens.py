"""Issuing tokens, and authenticating requests by them."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from editorapp.api.models import ApiToken

_PREFIX = "tzk_"  # Tells it from a feed token, and lets a scanner find one that has leaked.
_USED_AT_PRECISION = timedelta(minutes=1)


def issue(name: str, user: User) -> str:
    """Make a token and return its secret, which cannot be shown again."""
    secret = _PREFIX + secrets.token_urlsafe(32)
    ApiToken.objects.create(name=name, user=user, digest=_digest(secret))
    return secret


class BearerAuthentication(BaseAuthentication):
    """Accepts a token and never a session, so no other site can make a browser call the API."""

    def authenticate(self, request: Request) -> tuple[User, ApiToken]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            problem = "Send an API token, as `Authorization: Bearer …`. An admin can make one."
            raise AuthenticationFailed(problem)
        tokens = ApiToken.objects.filter(digest=_digest(secret.strip()), user__is_active=True)
        if (token := tokens.select_related("user").first()) is None:
            problem = "The token is unknown or revoked, or its account has been deactivated."
            raise AuthenticationFailed(problem)
        # Most calls only read, and should not have to wait for a write lock.
        if token.used_at is None or token.used_at < timezone.now() - _USED_AT_PRECISION:
            with transaction.atomic():
                ApiToken.objects.filter(pk=token.pk).update(used_at=timezone.now())
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
