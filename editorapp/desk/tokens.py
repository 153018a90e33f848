"""Keys to the feeds."""

import hashlib
import secrets

from editorapp.desk.models import FeedToken


def issue(name: str) -> str:
    """Make a token and return its secret, which cannot be shown again."""
    token = secrets.token_urlsafe(32)
    FeedToken.objects.create(name=name, digest=_digest(token))
    return token


def is_valid(token: str) -> bool:
    return FeedToken.objects.filter(digest=_digest(token)).exists()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
