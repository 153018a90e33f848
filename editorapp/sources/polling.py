"""What the beat does with a source."""

import hashlib
import logging
from collections import Counter
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext_noop

from editorapp.articles.formats.reading import read
from editorapp.articles.intake import receive
from editorapp.sources import claims
from editorapp.sources.fetching import Document, FetchError, fetch
from editorapp.sources.models import Source
from summarizer.errors import InputError

_ANY_TEXT = "plain text"
"""A server's apology reads as that, and must not become an article."""

logger = logging.getLogger(__name__)


def due() -> QuerySet[Source]:
    """By the database's clock. One that is claimed stays due, in case its beat dies."""
    wanted = Q(is_wanted=True) | Q(is_paused=False, due_at__lte=Now()) | ~Q(worker="")
    return Source.objects.filter(wanted).order_by(F("due_at").asc(nulls_first=True))


def poll(source: Source) -> None:
    claims.note(source, is_wanted=False)
    try:
        document = fetch(
            source.url,
            allows_private=source.allows_private,
            etag=source.etag,
            last_modified=source.last_modified,
        )
        news = _take_in(source, document) if document else {}
    except FetchError as error:
        fail(source, error.message, error.detail)
    except InputError as error:
        message = gettext_noop("The feed cannot be read, so nothing was imported from it.")
        fail(source, message, str(error))
    else:
        _end(source, error="", error_detail="", succeeded_at=Now(), **news)


def fail(source: Source, error: str, detail: str = "") -> None:
    _end(source, error=error, error_detail=claims.storable(detail))
    if error != source.error:
        logger.warning("The source %r fails: %s", source.name, error)


def _take_in(source: Source, document: Document) -> dict[str, Any]:
    checksum = hashlib.sha256(document.data).hexdigest()
    seen = {"etag": document.etag, "last_modified": document.last_modified, "checksum": checksum}
    if checksum == source.checksum:
        return seen
    with claims.processor:
        reading = read(document.data, source.name)
        if reading.format == _ANY_TEXT:
            raise InputError(f"{source}: this is {_ANY_TEXT}, not a feed.")
        claims.note(source)
        outcomes = receive(reading.items)
    return seen | {
        "changed_at": Now(),
        "format": reading.format,
        "counts": Counter(outcomes.values()),
        "skipped": claims.listed(reading.skipped),
        "skipped_count": len(reading.skipped),
    }


def _end(source: Source, **changes: Any) -> None:
    due_at = Now() + timedelta(minutes=source.minutes)
    claims.release(source, polled_at=Now(), due_at=due_at, **changes)
