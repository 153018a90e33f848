"""Storing articles, from whichever source."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from editorapp.articles import search_index
from editorapp.articles.embargoes import store_embargo_lines
from editorapp.articles.incoming import Incoming, Item
from editorapp.articles.keys import RETIRED, fit_key
from editorapp.articles.known import WIRE_FIELDS, read_known
from editorapp.articles.locks import lock_articles, lock_keys
from editorapp.articles.models import Article, Dispatch, Revision
from editorapp.articles.outcomes import Decision, Known, Outcome, decide
from editorapp.articles.pacing import batches
from editorapp.articles.status_words import with_meanings
from summarizer.checks.parsed_text import normalised

__all__ = ["Outcome", "lift_hold", "receive", "set_placement", "set_urgent"]

# The first three are sent before commit, so that the queue and the feeds can never miss a change.
revisions_added = Signal()
"""Sent with the new `revisions`."""
articles_changed = Signal()
"""Sent with `articles` that were stored before, and those of them that were `updated` in text."""
article_placed = Signal()
"""Sent with an `article` that was stored before, when its link or section has changed."""
import_finished = Signal()
"""Sent after the last batch, if any revision was added."""


def receive(
    items: Sequence[Item],
    *,
    revert: bool = False,
    last_sent: Mapping[str, str] | None = None,
    is_desk_busy: Callable[[], bool] = lambda: False,
    on_progress: Callable[[int], None] = lambda _: None,
) -> dict[str, Outcome]:
    """Store items with distinct keys. New text under a known key becomes a revision.

    It is safe to repeat. `on_progress` is told how many items are done, between transactions.
    `last_sent` has, by key, the checksum of the text that a polled feed had before. While that text
    is current, the feed may go back to an earlier one without a later date.
    """
    last_sent = last_sent or {}
    outcomes: dict[str, Outcome] = {}
    for batch in batches(with_meanings(items), is_desk_busy):
        # Deciding once without locks keeps the costly part, and all that is not news, outside them.
        decisions = _decide(batch, read_known(batch, is_exact=revert), revert, last_sent)
        if news := [item for item in batch if decisions[item.key].is_news]:
            texts = [item for item in news if isinstance(item, Incoming)]
            revisions = {text.key: _new_revision(text) for text in texts}
            decisions |= _store(news, revisions, revert, last_sent)
        outcomes |= {key: decision.outcome for key, decision in decisions.items()}
        on_progress(len(outcomes))
    if {Outcome.NEW, Outcome.UPDATED} & set(outcomes.values()):
        import_finished.send(Revision)
    return outcomes


@transaction.atomic
def set_urgent(article: Article, is_urgent: bool) -> None:
    lock_articles(pk=article.pk)
    Article.objects.filter(pk=article.pk).update(is_urgent=is_urgent)
    articles_changed.send(Article, articles=[article], updated=[])


@transaction.atomic
def set_placement(article: Article, url: str | None, section: str | None) -> bool:
    """Change the link and the section, unless None. Return False if they were so already."""
    lock_articles(pk=article.pk)
    article.refresh_from_db(fields=["url", "section", "former_sections"])
    if url in (None, article.url) and section in (None, article.section):
        return False
    if url is not None:
        article.url = url
    if section is not None:
        article.move_to(section)
    article.save(update_fields=["url", "section", "former_sections"])
    article_placed.send(Article, article=article)
    return True


@transaction.atomic
def lift_hold(article: Article) -> None:
    """Let the article out in spite of its embargo or status, until the sender's next word."""
    lock_articles(pk=article.pk)
    dispatch = Dispatch.objects.filter(article=article)
    dispatch.update(is_lifted=True, desk_embargo=None, is_line_unclear=False)
    dispatch.filter(expires_at__lte=timezone.now()).update(is_expiry_applied=True)
    articles_changed.send(Article, articles=[article], updated=[])


def _decide(
    batch: Sequence[Item], known: dict[str, Known], revert: bool, last_sent: Mapping[str, str]
) -> dict[str, Decision]:
    decisions = {item.key: decide(item, known[item.key], revert=revert) for item in batch}
    for item in batch:
        current = known[item.key].checksums[-1:]
        if current == [last_sent.get(item.key)]:  # No correction from elsewhere is at stake.
            only_current = replace(known[item.key], checksums=current)
            if (reverted := decide(item, only_current, revert=revert)).adds_text:
                decisions[item.key] = decisions[item.key]._replace(
                    outcome=Outcome.UPDATED, is_placed=reverted.is_placed
                )
    return decisions


def _new_article(text: Incoming) -> Article:
    return Article(
        key=text.key, is_urgent=text.is_urgent, url=text.url or "", section=text.section or ""
    )


def _new_revision(text: Incoming) -> Revision:
    return Revision(
        title=text.title,
        body=text.body,
        checksum=text.checksum,
        language=text.language.value,
        search_text=normalised(f"{text.key}\n{text.title}\n{text.body}"),
    )


@transaction.atomic
def _store(
    batch: Sequence[Item],
    revisions: dict[str, Revision],
    revert: bool,
    last_sent: Mapping[str, str],
) -> dict[str, Decision]:
    lock_keys([item.key for item in batch])
    known = read_known(batch, is_exact=revert)
    decisions = _decide(batch, known, revert, last_sent)
    _free_keys([key for key in decisions if decisions[key].is_news and known[key].takes_key])
    _store_wire_statuses(decisions)
    store_embargo_lines(batch, decisions)
    texts = [item for item in batch if isinstance(item, Incoming) and decisions[item.key].adds_text]
    changed_keys = [key for key in decisions if decisions[key].is_news and known[key].checksums]
    changed = Article.objects.in_bulk(changed_keys, field_name="key")
    updated = [changed[text.key] for text in texts if text.key in changed]
    for item in batch:
        if isinstance(item, Incoming) and item.key in changed and decisions[item.key].is_placed:
            set_placement(changed[item.key], item.url, item.section)
    if updated:
        search_index.remove([article.pk for article in updated])
        Revision.objects.filter(article__in=updated).update(is_current=False)
        urgent_keys = [text.key for text in texts if text.is_urgent]
        Article.objects.filter(key__in=urgent_keys).update(is_urgent=True)
    created = Article.objects.bulk_create(
        _new_article(text) for text in texts if text.key not in changed
    )
    articles = changed | {article.key: article for article in created}
    for text in texts:
        revisions[text.key].article = articles[text.key]
        revisions[text.key].number = len(known[text.key].checksums) + 1
    if added := Revision.objects.bulk_create(revisions[text.key] for text in texts):
        search_index.add_new(added)
        revisions_added.send(Revision, revisions=added)
    if changed:
        articles_changed.send(Article, articles=list(changed.values()), updated=updated)
    return decisions


def _free_keys(keys: Sequence[str]) -> None:
    """Rename the articles that retention has erased, whose ids have come again with new stories."""
    for pk, key in Article.objects.filter(key__in=keys).values_list("pk", "key"):
        Article.objects.filter(pk=pk).update(key=fit_key(f"{key}{RETIRED}{pk}"))


def _store_wire_statuses(decisions: dict[str, Decision]) -> None:
    dispatches = [
        Dispatch(pk=key, **asdict(decision.wire_status))
        for key, decision in decisions.items()
        if decision.wire_status
    ]
    for dispatch in dispatches:
        dispatch.is_expiry_applied = dispatch.is_expired
    Dispatch.objects.bulk_create(
        dispatches,
        update_conflicts=True,
        update_fields=[*WIRE_FIELDS, "is_lifted", "is_expiry_applied"],
        unique_fields=["article"],
    )
