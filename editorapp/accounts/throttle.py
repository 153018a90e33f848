"""The limit on wrong passwords. It is kept in the database, which all servers share.

A whole newsroom may share one IP address, so attempts are counted by username. A browser in which
the account has signed in holds a token and has its own count, so strangers cannot lock it out.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string, salted_hmac
from django.utils.translation import ngettext

from editorapp.accounts.models import LoginAttempt
from editorapp.core.locks import exclusive

MAX_ATTEMPTS = 10
WINDOW = timedelta(minutes=10)
_COOKIE_NAME = "known"
_MAX_TOKENS = 20  # One for each account that uses the browser, since desks share PCs.
_NONCE_LENGTH = 8
_TOKEN_LENGTH = 32


class TooManyAttemptsError(ValidationError):
    def __init__(self, wait: timedelta) -> None:
        self.wait_seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.wait_seconds / 60)
        message = ngettext(
            "Too many wrong passwords. Try again in %(minutes)d minute, "
            "or ask an admin to reset the password.",
            "Too many wrong passwords. Try again in %(minutes)d minutes, "
            "or ask an admin to reset the password.",
            minutes,
        )
        super().__init__(message % {"minutes": minutes})


@contextmanager
def attempt(key: str) -> Iterator[None]:
    """Count an attempt, unless the block succeeds. Counting comes first, to stop parallel ones."""
    _check_limit(key)  # First without a lock, so that a flood of attempts does not slow editors.
    with exclusive(f"sign-in {key}"):
        _check_limit(key)
        LoginAttempt.objects.filter(made_at__lte=timezone.now() - WINDOW).delete()
        pending = LoginAttempt.objects.create(key=key, made_at=timezone.now())
    yield
    pending.delete()


def sign_in_key(request: HttpRequest, username: str) -> str:
    """Return the key for this name and browser. An unknown name is treated like any other."""
    user = User.objects.filter(username=username).first() or User(username=username)
    own_tokens = (token for token in _browser_tokens(request) if _belongs_to(user, token))
    return _digest("sign in", user, next(own_tokens, ""))


def password_change_key(user: User) -> str:
    return _digest("old password", user)


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    """Give the browser a new token. That resets its count, so call it only on a right password."""
    others = [token for token in _browser_tokens(request) if not _belongs_to(user, token)]
    tokens = [_make_token(user, get_random_string(_NONCE_LENGTH)), *others]
    response.set_cookie(
        _COOKIE_NAME,
        ".".join(tokens[:_MAX_TOKENS]),
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def _check_limit(key: str) -> None:
    start = timezone.now() - WINDOW
    recent = LoginAttempt.objects.filter(key=key, made_at__gt=start).order_by("-made_at")
    if oldest := recent[MAX_ATTEMPTS - 1 :].first():
        raise TooManyAttemptsError(oldest.made_at - start)


def _browser_tokens(request: HttpRequest) -> list[str]:
    tokens = request.COOKIES.get(_COOKIE_NAME, "").split(".")[:_MAX_TOKENS]
    return [t for t in tokens if len(t) == _TOKEN_LENGTH and t.isascii() and t.isalnum()]


def _make_token(user: User, nonce: str) -> str:
    return (nonce + _digest("browser", user, nonce))[:_TOKEN_LENGTH]


def _belongs_to(user: User, token: str) -> bool:
    return constant_time_compare(token, _make_token(user, token[:_NONCE_LENGTH]))


def _digest(purpose: str, user: User, detail: str = "") -> str:
    """Return a keyed hash. It covers the password, so a new one voids all counts and tokens."""
    value = repr((user.username, user.password, detail))
    return salted_hmac(f"tanzaku {purpose}", value, algorithm="sha256").hexdigest()
