"""A beat's hold on an upload or a source."""

import threading
from collections.abc import Collection
from typing import Any, TypeVar

from django.db.models import Q, QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext_noop

from editorapp.drafting.models import BEAT, Worker
from editorapp.sources.models import Work

Row = TypeVar("Row", bound=Work)

MAX_ATTEMPTS = 3
STOPPED = gettext_noop("The beat stopped each time it tried this. It may lack memory.")
CRASHED = gettext_noop("Tanzaku failed unexpectedly. The beat’s log has the cause.")
_LISTED = 50
_MAX_SENTENCE_LENGTH = 1000

processor = threading.Lock()
"""Held to parse or to store. A thread that parsed beside one that stores would slow each of its
statements, through the GIL, while editors wait for the transaction to end."""


class LostClaimError(Exception):
    """The row was changed or removed meanwhile, or another beat has taken it over."""


def claim(due: QuerySet[Row], worker: str, busy: Collection[int] = ()) -> Row | None:
    """The first that nobody works on: free, left by a dead beat, or ours but not among `busy`."""
    alive = Worker.alive(BEAT).values("name")
    for row in due.exclude(pk__in=busy).filter(Q(worker=worker) | ~Q(worker__in=alive))[:1]:
        # One of our own was dropped in an outage of the database, which is not its fault.
        attempts = row.attempts + (row.worker != worker)
        same = due.filter(pk=row.pk, worker=row.worker, attempts=row.attempts)
        # Until a beat has reported, another would take its claim for a dead one's.
        if alive.filter(name=worker).exists() and same.update(worker=worker, attempts=attempts):
            return due.model._default_manager.filter(pk=row.pk, worker=worker).first()
    return None


def note(row: Work, **changes: Any) -> None:
    """Writes only while the claim stands."""
    held = type(row)._default_manager.filter(pk=row.pk, worker=row.worker)
    if not (held.update(**changes) if changes else held.exists()):
        raise LostClaimError


def release(row: Work, **changes: Any) -> None:
    note(row, worker="", attempts=0, **changes)


def listed(sentences: list[str]) -> list[str]:
    return [storable(sentence) for sentence in sentences[:_LISTED]]


def storable(sentence: str) -> str:
    """A reader's message may quote anything, but PostgreSQL takes no NUL or lone surrogate."""
    short = Truncator(sentence).chars(_MAX_SENTENCE_LENGTH)
    return short.replace("\0", "\ufffd").encode(errors="replace").decode()
