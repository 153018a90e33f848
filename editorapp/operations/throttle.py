"""The limit on wrong passwords. It is kept in the database, which all servers share.

A whole newsroom may come from one address, so addresses play no part. A browser in which an
account has signed in has a tally of its own, and all other browsers share one for that name.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string, salted_hmac
from django.utils.translation import ngettext

from editorapp.operations.models import Guess

MAX_GUESSES = 10
WINDOW = timedelta(minutes=10)
_COOKIE = "known"
_COOKIE_AGE = timedelta(days=365)
_MAX_ACCOUNTS = 20  # In one browser, since desks share PCs.
_NONCE, _SIGNATURE = 8, 24


class TooManyGuessesError(ValidationError):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        message = ngettext(
            "Too many wrong passwords. Try again in %(minutes)d minute, "
            "or ask an admin to reset the password.",
            "Too many wrong passwords. Try again in %(minutes)d minutes, "
            "or ask an admin to reset the password.",
            minutes,
        )
        super().__init__(message % {"minutes": minutes})


@contextmanager
def guessing(tally: str) -> Iterator[None]:
    """Counts unless the block succeeds. It counts beforehand, so parallel guesses gain nothing."""
    _refuse_if_full(tally)  # Without the turn to write, which a flood would take from editors.
    with transaction.atomic():
        _refuse_if_full(tally)
        Guess.objects.filter(made_at__lte=timezone.now() - WINDOW).delete()
        guess = Guess.objects.create(tally=tally, made_at=timezone.now())
    yield
    guess.delete()


def sign_in_tally(request: HttpRequest, name: str) -> str:
    """A name without an account is treated like any other."""
    user = User.objects.filter(username=name).first() or User(username=name)
    mark = next((mark for mark in _marks(request) if _is_for(user, mark)), "")
    return _digest("sign in", user, mark)


def old_password_tally(user: User) -> str:
    return _digest("old password", user)


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    """Only for someone who has just given the password, or marks would buy more guesses."""
    others = [mark for mark in _marks(request) if not _is_for(user, mark)]
    response.set_cookie(
        _COOKIE,
        ".".join([_mark(user, get_random_string(_NONCE)), *others][:_MAX_ACCOUNTS]),
        max_age=_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def _refuse_if_full(tally: str) -> None:
    start = timezone.now() - WINDOW
    recent = Guess.objects.filter(tally=tally, made_at__gt=start).order_by("-made_at")
    if oldest := recent[MAX_GUESSES - 1 :].first():
        raise TooManyGuessesError(oldest.made_at - start)


def _marks(request: HttpRequest) -> list[str]:
    marks = request.COOKIES.get(_COOKIE, "").split(".")[:_MAX_ACCOUNTS]
    return [m for m in marks if len(m) == _NONCE + _SIGNATURE and m.isascii() and m.isalnum()]


def _mark(user: User, nonce: str) -> str:
    return nonce + _digest("browser", user, nonce)[:_SIGNATURE]


def _is_for(user: User, mark: str) -> bool:
    return constant_time_compare(mark, _mark(user, mark[:_NONCE]))


def _digest(purpose: str, user: User, detail: str = "") -> str:
    """The password's hash is part of it, so a new password starts with no tallies and no marks."""
    value = repr((user.username, user.password, detail))
    return salted_hmac(f"tanzaku {purpose}", value, algorithm="sha256").hexdigest()
