"""Storing articles, from whichever source."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from django.db import transaction
from django.dispatch import Signal

from editorapp.articles.models import LONGEST_BODY, LONGEST_KEY, LONGEST_TITLE, Article, Revision
from summarizer.checks.reading import normalised
from summarizer.text.language import Language

revisions_received = Signal()
"""Sent after commit, with `revisions`."""
articles_changed = Signal()
"""Sent before commit, so that the queue and the feeds can never miss a change. It comes with the
`articles`, and those of them that were `updated` with a new text."""

_BATCH = 200  # Short transactions leave the database free for editors.


class Outcome(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    EARLIER = "earlier"


@dataclass(frozen=True)
class Incoming:
    """An article as received. Making one checks it, and raises `ValueError` with the cause."""

    title: str
    body: str
    id: str = ""
    is_urgent: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if not self.body.strip():
            raise ValueError('"body" is empty.')
        for name, most in (("id", LONGEST_KEY), ("title", LONGEST_TITLE), ("body", LONGEST_BODY)):
            value = getattr(self, name)
            if len(value) > most:
                raise ValueError(f'"{name}" has {len(value):,} characters; the limit is {most:,}.')
            if "\0" in value:
                raise ValueError(f'"{name}" has a NUL character (\\u0000). Remove it.')

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps([self.title, self.body]).encode()).hexdigest()

    @property
    def key(self) -> str:
        return self.id or f"text-{self.checksum[:16]}"

    @property
    def language(self) -> Language:
        return Language.of(f"{self.title}\n{self.body}")


def receive(articles: Sequence[Incoming], *, revert: bool = False) -> dict[str, Outcome]:
    """Stores articles with distinct keys. New text under a known key becomes a revision.

    An earlier text of the article does so only with `revert`. It may be a retraction, but more
    often it is an old file imported again, which must not undo a correction.
    """
    outcomes: dict[str, Outcome] = {}
    for start in range(0, len(articles), _BATCH):
        outcomes |= _receive_batch(articles[start : start + _BATCH], revert=revert)
    return outcomes


@transaction.atomic
def _receive_batch(batch: Sequence[Incoming], *, revert: bool) -> dict[str, Outcome]:
    keys = [incoming.key for incoming in batch]
    Article.objects.bulk_create([Article(key=key) for key in keys], ignore_conflicts=True)
    articles = Article.objects.in_bulk(keys, field_name="key")
    histories: dict[str, list[str]] = {key: [] for key in keys}
    stored = Revision.objects.filter(article__key__in=keys).order_by("number")
    for key, checksum in stored.values_list("article__key", "checksum"):
        histories[key].append(checksum)
    outcomes = {a.key: _outcome(a.checksum, histories[a.key], revert=revert) for a in batch}
    revisions = [
        Revision(
            article=articles[incoming.key],
            number=len(histories[incoming.key]) + 1,
            title=incoming.title,
            body=incoming.body,
            checksum=incoming.checksum,
            language=incoming.language.value,
            search_text=normalised(f"{incoming.key}\n{incoming.title}\n{incoming.body}"),
        )
        for incoming in batch
        if outcomes[incoming.key] in (Outcome.NEW, Outcome.UPDATED)
    ]
    updated = [revision.article for revision in revisions if revision.number > 1]
    Revision.objects.filter(article__in=updated).update(is_current=False)
    Revision.objects.bulk_create(revisions)
    stored_keys = {revision.article.key for revision in revisions}
    if urgent := stored_keys & {incoming.key for incoming in batch if incoming.is_urgent}:
        Article.objects.filter(key__in=urgent).update(is_urgent=True)
    if revisions:
        articles_changed.send(Article, articles=[r.article for r in revisions], updated=updated)
        transaction.on_commit(lambda: revisions_received.send(Revision, revisions=revisions))
    return outcomes


@transaction.atomic
def set_urgent(article: Article, is_urgent: bool) -> None:
    Article.objects.filter(pk=article.pk).update(is_urgent=is_urgent)
    articles_changed.send(Article, articles=[article], updated=[])


def _outcome(checksum: str, history: list[str], *, revert: bool) -> Outcome:
    if not history:
        return Outcome.NEW
    if checksum == history[-1]:
        return Outcome.UNCHANGED
    return Outcome.EARLIER if checksum in history and not revert else Outcome.UPDATED
