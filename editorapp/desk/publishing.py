"""The life of a summary: published, replaced, stale, withdrawn. No row is ever removed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from enum import Enum, auto
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.db.models.functions import Greatest
from django.dispatch import Signal
from django.utils import timezone

from editorapp.articles.holds import apply_expiries
from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Article, held_back
from editorapp.articles.search import set_summaries
from editorapp.audit import log
from editorapp.audit.models import Action
from editorapp.core.locks import exclusive, lock_rows
from editorapp.desk import queue
from editorapp.desk.figures import store_publication_times
from editorapp.desk.models import Claim, Edit, Purpose, Summary
from editorapp.desk.models.summaries import SummaryQuerySet

summaries_changed = Signal()
"""Sent with a `change` and its `summaries` whenever what readers may show changes. It comes inside
the transaction, under the articles' locks, and never for a summary that readers must not hear of.
"""


class Change(Enum):
    PUBLISHED = auto()
    """Also when a hold ends, a stale text is confirmed, or the link or section changes."""
    CORRECTED = auto()
    """One of `corrected_ids` goes out to readers who are not showing its text."""
    STALE = auto()
    WITHDRAWN = auto()
    HELD = auto()


def live() -> SummaryQuerySet:
    """Return what readers see now, or will once their articles may go out."""
    return Summary.objects.filter(is_current=True, withdrawn_at=None)


def outgoing() -> QuerySet[Summary]:
    """Return all that readers may be told of: to show it, or if it has a `hold`, to take it down.

    Asking ends the holds that are over, and applies expiries, on time with no worker running.
    """
    apply_times()
    return Summary.objects.filter(is_current=True).exclude(hold=Summary.Hold.UNSEEN)


def apply_times() -> None:
    """Take down what has expired, and let out what was under an embargo that has passed."""
    apply_expiries()
    released = _no_longer_held()
    if released.exists():
        with transaction.atomic():
            articles = Article.objects.filter(pk__in=released.values("article"))
            locked_ids = list(lock_rows(articles, skip_locked=True).values_list("pk", flat=True))
            _release(released.filter(article__in=locked_ids))


def changes() -> QuerySet[Summary]:
    """Return `outgoing` for a reader who follows it by `listed_at`, and must miss nothing.

    Transactions commit in any order, so `changed_at` could turn up behind a reader's cursor. A
    change therefore gets its place here, after its commit, and behind every place given before.
    """
    summaries = outgoing()
    unlisted = Summary.objects.filter(is_listed=False)
    if unlisted.exists():
        with exclusive("list of changes"):
            last = Summary.objects.aggregate(last=Max("listed_at"))["last"]
            place = Greatest("changed_at", last + timedelta.resolution) if last else F("changed_at")
            free = lock_rows(unlisted, skip_locked=True).values("pk")
            Summary.objects.filter(pk__in=free).update(is_listed=True, listed_at=place)
    return summaries.exclude(listed_at=None)


def corrected_ids(summaries: Sequence[Summary]) -> set[int]:
    """Return the ids of those that follow another text which readers could have had."""
    # By article alone, since SQLite would otherwise read through the whole slot.
    history = Summary.objects.filter(article__in=[summary.article_id for summary in summaries])
    seen = history.exclude(hold=Summary.Hold.UNSEEN).values_list("pk", "article", "slot", "text")
    texts = defaultdict(list)
    for pk, article_id, slot_id, text in seen:
        texts[article_id, slot_id].append((pk, text))
    return {
        new.pk
        for new in summaries
        if any(pk < new.pk and text != new.text for pk, text in texts[new.article_id, new.slot_id])
    }


def withdrawals(claim: Claim) -> dict[int, Summary]:
    """Return the article's summaries that stand withdrawn, by slot."""
    if claim.origin == Claim.Origin.NEW:
        return {}
    current = Summary.objects.filter(article=claim.article_id, is_current=True)
    withdrawn = current.exclude(withdrawn_at=None).select_related("withdrawn_by")
    return {summary.slot_id: summary for summary in withdrawn}


def publish(claim: Claim, edits: Iterable[Edit]) -> None:
    """Make the edits' texts the article's summaries. An empty text leaves its slot withdrawn.

    The caller holds the article's lock, and the claim is on the article's current text.
    """
    current = Summary.objects.filter(article=claim.article_id, is_current=True)
    by_slot = {summary.slot_id: summary for summary in current}
    summaries = []
    for edit in edits:
        if not edit.text or edit.purpose != Purpose.DAILY:
            continue
        summary = Summary(article=claim.article, slot_id=edit.slot_id, edit=edit, text=edit.text)
        if old := by_slot.get(edit.slot_id):
            if old.text == edit.text and not (old.stale_at or old.withdrawn_at):
                continue
            current.filter(pk=old.pk).update(is_current=False)
        if claim.article.is_held_back:
            summary.hold = (old.hold or Summary.Hold.RECALLED) if old else Summary.Hold.UNSEEN
        summaries.append(summary)
    Summary.objects.bulk_create(summaries)
    store_publication_times([new for new in summaries if new.slot_id not in by_slot])
    for summary in summaries:
        _announce_replacement(by_slot.get(summary.slot_id), summary)
    if summaries:
        _index_summaries(claim.article_id)


@transaction.atomic
def withdraw(summary: Summary, chief: User, reason: str) -> bool:
    """Take the summary down. Return False if it has been replaced or withdrawn already."""
    lock_articles(pk=summary.article_id)
    still_live = live().filter(pk=summary.pk)
    if not still_live.change(
        withdrawn_at=timezone.now(), withdrawn_by=chief, withdrawal_reason=reason
    ):
        return False
    log.record(chief, Action.WITHDREW, summary.article.key, summary.slot.name)
    _announce(Change.WITHDRAWN, Summary.objects.filter(pk=summary.pk, hold=""))
    _index_summaries(summary.article_id)
    queue.refresh([summary.article_id])
    return True


def on_articles_changed(
    articles: Sequence[Article], updated: Sequence[Article], **kwargs: Any
) -> None:
    """Recall held summaries, mark updated ones stale, release others, and put the queue right."""
    shown = Summary.objects.filter(article__in=articles, is_current=True, hold="")
    _recall(shown.filter(held_back()))
    outdated = live().filter(article__in=updated, stale_at=None)
    _announce(Change.STALE, outdated.filter(hold=""))
    outdated.change(stale_at=timezone.now())
    _release(_no_longer_held().filter(article__in=articles))
    pending = Claim.objects.filter(article__in=updated, review=Claim.Review.PENDING)
    pending.update(review=Claim.Review.SUPERSEDED)
    queue.refresh([article.pk for article in articles])


def on_article_placed(article: Article, **kwargs: Any) -> None:
    """Tell readers of the article's new link or section. One who hides stale texts goes on so."""
    shown = live().filter(article=article, hold="")
    shown.change()
    _announce(Change.PUBLISHED, shown.filter(stale_at=None))
    _announce(Change.STALE, shown.exclude(stale_at=None))


def _no_longer_held() -> SummaryQuerySet:
    return Summary.objects.filter(is_current=True, hold__gt="").exclude(held_back())


def _recall(summaries: SummaryQuerySet) -> None:
    if found := list(summaries):  # Read once, since another article may expire meanwhile.
        recalled = Summary.objects.filter(pk__in=[summary.pk for summary in found])
        recalled.change(hold=Summary.Hold.RECALLED)
        _announce(Change.HELD, [summary for summary in found if not summary.withdrawn_at])


def _release(summaries: SummaryQuerySet) -> None:
    if found := list(summaries):  # Read once, since another embargo may end meanwhile.
        Summary.objects.filter(pk__in=[summary.pk for summary in found]).change(hold="")
        _announce_texts([summary for summary in found if not summary.withdrawn_at])


def _announce_replacement(old: Summary | None, new: Summary) -> None:
    shown_text = None if old is None or old.withdrawn_at or old.hold else old.text
    if new.hold:
        if shown_text is not None:
            _announce(Change.HELD, [new])
    elif new.text == shown_text:
        _announce(Change.PUBLISHED, [new])
    else:
        _announce_texts([new])


def _announce_texts(summaries: Sequence[Summary]) -> None:
    """Give readers texts that they are not showing, and say which of them are stale already."""
    corrected = corrected_ids(summaries)
    _announce(Change.PUBLISHED, [summary for summary in summaries if summary.pk not in corrected])
    _announce(Change.CORRECTED, [summary for summary in summaries if summary.pk in corrected])
    _announce(Change.STALE, [summary for summary in summaries if summary.stale_at])


def _announce(change: Change, summaries: Iterable[Summary]) -> None:
    if found := list(summaries):
        summaries_changed.send(Summary, change=change, summaries=found)


def _index_summaries(article_id: int) -> None:
    set_summaries(article_id, live().filter(article=article_id).values_list("text", flat=True))
