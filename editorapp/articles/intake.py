"""Storing articles, from whichever source."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, fields
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal

from editorapp import rows
from editorapp.articles.incoming import Incoming, Item, WireStatus
from editorapp.articles.models import Article, Dispatch, Revision
from editorapp.articles.outcomes import Decision, Known, Outcome, decide
from editorapp.articles.pacing import batches
from summarizer.checks.parsed_text import normalised

__all__ = ["Added", "Outcome", "lift_hold", "receive", "set_urgent"]

# The first two are sent before commit, so that the queue and the feeds can never miss a change.
texts_added = Signal()
"""With `texts`, an `Added` for each new revision."""
articles_changed = Signal()
"""With `articles` that were known before, and those of them that were `updated` with a text."""
receipt_finished = Signal()
"""Sent after the last commit, if any text was added."""

_SENDING = [field.name for field in fields(WireStatus)]


class Added(NamedTuple):
    revision_id: int
    article_id: int
    language: str
    number: int
    is_urgent: bool


def receive(
    items: Sequence[Item],
    *,
    revert: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> dict[str, Outcome]:
    """Stores items with distinct keys. New text under a known key becomes a revision.

    It is safe to repeat. `on_progress` is told how many items are done, between transactions.
    """
    outcomes: dict[str, Outcome] = {}
    for batch in batches(items):
        # Looking first leaves the costly part, and a batch with no news, outside the write lock.
        decisions = _decide(batch, _known(batch), revert)
        if any(decision.is_news for decision in decisions.values()):
            decisions = _store(
                batch, {t.key: _derived(t) for t in _texts(batch, decisions)}, revert
            )
        outcomes |= {key: decision.outcome for key, decision in decisions.items()}
        if on_progress:
            on_progress(len(outcomes))
    if {Outcome.NEW, Outcome.UPDATED} & set(outcomes.values()):
        transaction.on_commit(lambda: receipt_finished.send(Revision))
    return outcomes


@transaction.atomic
def set_urgent(article: Article, is_urgent: bool) -> None:
    Article.objects.filter(pk=article.pk).update(is_urgent=is_urgent)
    articles_changed.send(Article, articles=[article], updated=[])


@transaction.atomic
def lift_hold(article: Article) -> None:
    """The desk's word that it may go out after all. It stands until the sender's next."""
    Dispatch.objects.filter(article=article).update(is_lifted=True)
    articles_changed.send(Article, articles=[article], updated=[])


def _known(batch: Sequence[Item]) -> dict[str, Known]:
    known = {item.key: Known() for item in batch}
    # No join: until a growing table has been analysed, PostgreSQL would read all of it.
    keys = dict(Article.objects.filter(key__in=known).values_list("pk", "key"))
    stored = Revision.objects.filter(article__in=keys).order_by("number")
    for article_id, checksum in stored.values_list("article", "checksum"):
        known[keys[article_id]].checksums.append(checksum)
    for key, *said in Dispatch.objects.filter(pk__in=known).values_list("pk", *_SENDING):
        known[key].wire_status = WireStatus(*said)
    return known


def _decide(batch: Sequence[Item], known: dict[str, Known], revert: bool) -> dict[str, Decision]:
    return {item.key: decide(item, known[item.key], revert=revert) for item in batch}


def _texts(batch: Sequence[Item], decisions: dict[str, Decision]) -> list[Incoming]:
    return [item for item in batch if isinstance(item, Incoming) and decisions[item.key].adds_text]


def _derived(text: Incoming) -> tuple[str, str]:
    return text.language.value, normalised(f"{text.key}\n{text.title}\n{text.body}")


@transaction.atomic
def _store(
    batch: Sequence[Item], derived: dict[str, tuple[str, str]], revert: bool
) -> dict[str, Decision]:
    known = _known(batch)
    decisions = _decide(batch, known, revert)
    Dispatch.objects.bulk_create(
        [
            Dispatch(pk=key, **asdict(d.wire_status))
            for key, d in decisions.items()
            if d.wire_status
        ],
        update_conflicts=True,
        update_fields=[*_SENDING, "is_lifted"],
        unique_fields=["article"],
    )
    texts = _texts(batch, decisions)
    new = [text for text in texts if not known[text.key].checksums]
    rows.insert(Article, ["key", "is_urgent"], [(text.key, text.is_urgent) for text in new])
    changed = [key for key, d in decisions.items() if d.is_news and known[key].checksums]
    articles = list(Article.objects.filter(key__in=changed))
    updated = [article for article in articles if decisions[article.key].adds_text]
    if updated:
        Revision.objects.filter(article__in=updated).update(is_current=False)
        urgent = [text.key for text in texts if text.is_urgent]
        Article.objects.filter(key__in=urgent).update(is_urgent=True)
    if texts:
        texts_added.send(Revision, texts=_add_revisions(texts, known, derived))
    if articles:
        articles_changed.send(Article, articles=articles, updated=updated)
    return decisions


def _add_revisions(
    texts: Sequence[Incoming], known: dict[str, Known], derived: dict[str, tuple[str, str]]
) -> list[Added]:
    ids = dict(Article.objects.filter(key__in=[t.key for t in texts]).values_list("key", "pk"))
    before = Revision.objects.aggregate(last=Max("pk"))["last"] or 0
    rows.insert(
        Revision,
        ["article", "number", "title", "body", "checksum", "language", "search_text"],
        (
            (ids[t.key], len(known[t.key].checksums) + 1, t.title, t.body, t.checksum)
            + (derived.get(t.key) or _derived(t))
            for t in texts
        ),
    )
    added = Revision.objects.filter(pk__gt=before)  # Writers take turns, so all are ours.
    return [
        Added(*row)
        for row in added.values_list("pk", "article", "language", "number", "article__is_urgent")
    ]
