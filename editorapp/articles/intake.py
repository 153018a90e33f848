"""Storing articles, from whichever source."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from enum import StrEnum

from django.db import transaction
from django.dispatch import Signal

from editorapp.articles.incoming import Incoming, Item
from editorapp.articles.models import Article, Dispatch, Revision, Status
from summarizer.checks.reading import normalised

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
    """Skipped, since a later text or version is stored."""
    CANCELLED = "cancelled"
    RESTATED = "restated"
    """The text stands, but its embargo or status has changed."""


def receive(
    items: Sequence[Item],
    *,
    revert: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> dict[str, Outcome]:
    """Stores items with distinct keys. New text under a known key becomes a revision.

    An earlier text of the article does so only with `revert`, or a later version number. It may be
    a retraction, but more often it is an old file imported again, which must not undo a
    correction. `on_progress` is told how many items are done, between transactions.
    """
    outcomes: dict[str, Outcome] = {}
    for start in range(0, len(items), _BATCH):
        outcomes |= _receive_batch(items[start : start + _BATCH], revert=revert)
        if on_progress:
            on_progress(len(outcomes))
    return outcomes


@transaction.atomic
def _receive_batch(batch: Sequence[Item], *, revert: bool) -> dict[str, Outcome]:
    keys = [item.key for item in batch]
    histories: dict[str, list[str]] = {key: [] for key in keys}
    stored = Revision.objects.filter(article__key__in=keys).order_by("number")
    for key, checksum in stored.values_list("article__key", "checksum"):
        histories[key].append(checksum)
    dispatches = {row.pk: row for row in Dispatch.objects.filter(article__in=keys)}
    outcomes = {
        item.key: _outcome(item, histories[item.key], dispatches.get(item.key), revert=revert)
        for item in batch
    }
    for item in batch:
        if item.sending and outcomes[item.key] != Outcome.EARLIER:
            Dispatch(article_id=item.key, **asdict(item.sending)).save()
    texts = [
        item
        for item in batch
        if isinstance(item, Incoming) and outcomes[item.key] in (Outcome.NEW, Outcome.UPDATED)
    ]
    Article.objects.bulk_create([Article(key=text.key) for text in texts], ignore_conflicts=True)
    articles = Article.objects.in_bulk(keys, field_name="key")
    revisions = [
        Revision(
            article=articles[text.key],
            number=len(histories[text.key]) + 1,
            title=text.title,
            body=text.body,
            checksum=text.checksum,
            language=text.language.value,
            search_text=normalised(f"{text.key}\n{text.title}\n{text.body}"),
        )
        for text in texts
    ]
    updated = [revision.article for revision in revisions if revision.number > 1]
    Revision.objects.filter(article__in=updated).update(is_current=False)
    Revision.objects.bulk_create(revisions)
    if urgent := [text.key for text in texts if text.is_urgent]:
        Article.objects.filter(key__in=urgent).update(is_urgent=True)
    same = (Outcome.UNCHANGED, Outcome.EARLIER)
    if changed := [article for key, article in articles.items() if outcomes[key] not in same]:
        articles_changed.send(Article, articles=changed, updated=updated)
    if revisions:
        transaction.on_commit(lambda: revisions_received.send(Revision, revisions=revisions))
    return outcomes


@transaction.atomic
def set_urgent(article: Article, is_urgent: bool) -> None:
    Article.objects.filter(pk=article.pk).update(is_urgent=is_urgent)
    articles_changed.send(Article, articles=[article], updated=[])


def _outcome(item: Item, history: list[str], last: Dispatch | None, *, revert: bool) -> Outcome:
    sending = item.sending
    if sending and last and not revert:
        if (
            sending.version is not None
            and last.version is not None
            and sending.version < last.version
        ):
            return Outcome.EARLIER
    if sending and sending.status == Status.CANCELLED:
        return Outcome.UNCHANGED if last and last.is_cancelled else Outcome.CANCELLED
    if not isinstance(item, Incoming):
        return Outcome.RESTATED
    if not history:
        return Outcome.NEW
    if item.checksum == history[-1]:
        return Outcome.UNCHANGED
    return Outcome.EARLIER if item.checksum in history and not revert else Outcome.UPDATED
