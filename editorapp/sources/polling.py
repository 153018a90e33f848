"""Polling a source."""

import hashlib
import logging
from collections import Counter
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from editorapp.articles.formats.reading import read
from editorapp.articles.formats.refusals import refusal
from editorapp.articles.hold_reports import with_holds_reported
from editorapp.articles.incoming import Incoming, ParseResult
from editorapp.articles.intake import Outcome, receive
from editorapp.articles.matching import read_openings
from editorapp.articles.mentions import not_about
from editorapp.articles.mismatches import find_mismatches
from editorapp.core.encryption import UnreadableSecretError
from editorapp.core.outbound.connections import RequestError
from editorapp.core.outbound.models import UNREADABLE
from editorapp.desk.claims import is_desk_busy
from editorapp.sources.fetching import Document, fetch
from editorapp.sources.models import Source, skipped_fields
from editorapp.sources.origins import claim_ids, record_texts
from summarizer.errors import InputError

logger = logging.getLogger(__name__)


def poll(source: Source) -> None:
    try:
        document = fetch(
            source.url,
            allows_private=source.allows_private,
            etag=source.etag,
            last_modified=source.last_modified,
        )
        results = _import_document(source, document) if document else {}
    except UnreadableSecretError:
        _fail(source, UNREADABLE, "")
    except RequestError as error:
        _fail(source, error.message, error.detail, error.retry_seconds)
    except InputError as error:
        message = gettext_noop("The feed cannot be read, so nothing was imported from it.")
        _fail(source, message, error)
    else:
        source.succeed(**results)


def _fail(source: Source, error: str, detail: object, retry_seconds: int = 0) -> None:
    source.fail(error, detail, retry_seconds)
    if error != source.error:
        logger.warning("The source %r fails: %s", source.name, error)


def _import_document(source: Source, document: Document) -> dict[str, Any]:
    checksum = hashlib.sha256(document.data).hexdigest()
    seen = {"etag": document.etag, "last_modified": document.last_modified, "checksum": checksum}
    if checksum == source.checksum:
        return seen
    with Source.parser_lock:
        parsed = with_holds_reported(read(document.data, source.name, document.encoding))
        _refuse_apology(source, parsed)
        claimed = claim_ids(source, parsed)
        before = read_openings(claimed.rows)
        last_sent = {key: row.checksum for key, row in claimed.rows.items()}
        outcomes = receive(claimed.items, last_sent=last_sent, is_desk_busy=is_desk_busy)
        record_texts(claimed, outcomes)
    warnings = find_mismatches(claimed.items, before, outcomes).values()
    erased = [item for item in claimed.items if outcomes[item.key] == Outcome.ERASED]
    return seen | {
        "changed_at": timezone.now(),
        "format": parsed.format,
        "counts": Counter(outcomes.values()),
        **skipped_fields(not_about(erased, [*warnings, *claimed.notes, *parsed.skipped])),
    }


def _refuse_apology(source: Source, parsed: ParseResult) -> None:
    """Refuse what a server in trouble sends with status 200, though as a file it is an article."""
    if parsed.format == "plain text":
        raise refusal(source.name, _("this is plain text, not a feed."))
    if parsed.format in ("JSON", "JSON lines") and len(parsed.items) == 1:
        [item] = parsed.items
        was_other_format = source.format not in ("", "JSON", "JSON lines")
        if isinstance(item, Incoming) and not item.id and (was_other_format or not item.title):
            raise refusal(source.name, _("this JSON is a lone message without an id, not a feed."))
