"""Storing articles, from whichever source."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from django.db import transaction
from django.dispatch import Signal

from editorapp.articles.models import LONGEST_BODY, LONGEST_KEY, LONGEST_TITLE, Article, Revision

revisions_received = Signal()
"""Sent after commit, with `revisions`."""

_BATCH = 200  # Short transactions leave the database free for editors.


class Outcome(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Incoming:
    """An article as received. Making one checks it, and raises `ValueError` with the cause."""

    title: str
    body: str
    id: str = ""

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


def receive(articles: Sequence[Incoming]) -> Counter[Outcome]:
    """Stores articles with distinct keys. New text under a known key becomes a revision.

    A text that the article has had before changes nothing, so an old file is safe to repeat.
    """
    outcomes: Counter[Outcome] = Counter()
    for start in range(0, len(articles), _BATCH):
        outcomes.update(_receive_batch(articles[start : start + _BATCH]))
    return outcomes


@transaction.atomic
def _receive_batch(batch: Sequence[Incoming]) -> list[Outcome]:
    keys = [incoming.key for incoming in batch]
    Article.objects.bulk_create([Article(key=key) for key in keys], ignore_conflicts=True)
    articles = Article.objects.in_bulk(keys, field_name="key")
    earlier = list(
        Revision.objects.filter(article__key__in=keys).values_list("article__key", "checksum")
    )
    known, counts = set(earlier), Counter(key for key, _ in earlier)
    revisions = [
        Revision(
            article=articles[incoming.key],
            number=counts[incoming.key] + 1,
            title=incoming.title,
            body=incoming.body,
            checksum=incoming.checksum,
        )
        for incoming in batch
        if (incoming.key, incoming.checksum) not in known
    ]
    updated = [revision.article for revision in revisions if revision.number > 1]
    Revision.objects.filter(article__in=updated).update(is_current=False)
    Revision.objects.bulk_create(revisions)
    if revisions:
        transaction.on_commit(lambda: revisions_received.send(Revision, revisions=revisions))
    stored = [Outcome.NEW if revision.number == 1 else Outcome.UPDATED for revision in revisions]
    return stored + [Outcome.UNCHANGED] * (len(batch) - len(stored))
