"""What cannot wait until an editor next looks at the queue.

Every open page asks every two seconds. Most are told from `version` alone that nothing has changed.
"""

import hashlib
import time
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.cache import cache
from django.db.models import Case, Exists, F, Max, OuterRef, Q, QuerySet, Sum, When
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.models import Article, Revision
from editorapp.desk import queue, review
from editorapp.desk.models import Claim, Event, Purpose, QueueEntry
from editorapp.desk.timing import Phase

MAX_ITEMS = 20
_PRESSING = [priority for priority in QueueEntry.Priority if priority]
_SHARED_SECONDS = 0.5
_MAX_VERSION_SECONDS = 20
"""How late a page may hear of what `version` does not cover, such as a new embargo."""
_LEFT_AFTER = timedelta(seconds=10)
"""A page also reports that it is closed while it submits or reloads."""


@dataclass(frozen=True)
class NewsItem:
    key: str
    """Changes when the story is news again."""
    kind: str
    label: str
    language: str
    hold: str
    """The label of an embargo or another hold, if there is one."""
    address: str
    article: int | None
    """The article to claim, or None if `address` is a page to go to."""


def version(*, with_reviews: bool) -> str:
    """Return a string that changes when there may be news. All pages share it for a moment."""
    key = f"news-{with_reviews}"
    return str(cache.get_or_set(key, lambda: _fingerprint(with_reviews), _SHARED_SECONDS))


def is_in_study_item(editor: User) -> bool:
    """Tell whether the editor has an unfinished item of a study, and has not left its page."""
    claims = Claim.objects.filter(
        editor=editor,
        state__in=(Claim.State.EDITING, Claim.State.RATING),
        purpose__in=(Purpose.STUDY, Purpose.PRACTICE),
    )
    return not all(map(_has_left, claims.values_list("pk", flat=True)))


def stories_for(editor: User) -> list[NewsItem]:
    """Return the pressing stories that the editor could open: their own, and then the newest."""
    is_own = Q(author=editor)
    is_news = is_own | Q(priority=QueueEntry.Priority.STALE) | Q(article__is_urgent=True)
    waiting = queue.entries_for(editor).filter(is_news, priority__in=_PRESSING)
    waiting = waiting.order_by(Case(When(is_own, then=0), default=1), "-revision_id")
    waiting = waiting.select_related("revision", "article__dispatch").defer("revision__search_text")
    entries = list(waiting[:MAX_ITEMS])
    article_ids = [entry.article_id for entry in entries]
    handovers = queue.handovers(article_ids)
    returns = {c.article_id: c for c in Claim.objects.reopened().filter(article__in=article_ids)}
    return [
        _story(entry, handovers.get(entry.article_id), returns.get(entry.article_id), editor)
        for entry in entries
    ]


def submissions_for(chief: User) -> list[NewsItem]:
    """Return the urgent stories that wait for this chief's review, the latest first."""
    waiting = _urgent(review.pending_for(chief)).order_by("-submitted_at")
    return [
        NewsItem(
            key=f"review-{claim.pk}",
            kind=_("Urgent, to review"),
            address=reverse("review", args=[claim.pk]),
            article=None,
            **_describe(claim.revision, claim.article),
        )
        for claim in waiting.select_related("revision", "article__dispatch")[:MAX_ITEMS]
    ]


def _has_left(claim_id: int) -> bool:
    last = Event.objects.filter(page__claim=claim_id).select_related("page").order_by("pk").last()
    if last is None or last.phase != Phase.CLOSED:
        return False
    closed_at = last.page.opened_at + timedelta(milliseconds=last.milliseconds)
    return timezone.now() - closed_at > _LEFT_AFTER


def _story(
    entry: QueueEntry, handover: Claim | None, returned: Claim | None, editor: User
) -> NewsItem:
    if handover and handover.handed_to_id == editor.pk:
        kind = _("Handed over to you")
    elif returned and (returned.editor_id, returned.revision_id) == (editor.pk, entry.pk):
        kind = _("Sent back")
    elif entry.priority == QueueEntry.Priority.STALE:
        kind = _("Stale")
    else:
        kind = _("Sent back") if entry.author_id == editor.pk else _("Urgent")
    return NewsItem(
        key=f"{entry.pk}-{handover and handover.pk}-{returned and returned.reviewed_at}",
        kind=kind,
        address=reverse("open", args=[entry.article_id]),
        article=entry.article_id,
        **_describe(entry.revision, entry.article),
    )


def _describe(revision: Revision, article: Article) -> dict[str, str]:
    hold = article.dispatch.label if article.is_held_back else ""
    return {"label": revision.label, "language": revision.language, "hold": hold}


def _urgent(claims: QuerySet[Claim]) -> QuerySet[Claim]:
    return claims.filter(article__is_urgent=True)


def _fingerprint(with_reviews: bool) -> str:
    is_held = Exists(queue.live_claims().filter(article=OuterRef("article")))
    pressing = QueueEntry.objects.filter(priority__in=_PRESSING).aggregate(
        places=Sum(F("revision") * F("priority")),
        urgent=Sum("revision", filter=Q(article__is_urgent=True)),
        held=Sum("revision", filter=Q(is_held)),
        authors=Sum("author"),
        returned=Max("returned_at"),
    )
    parts: list[object] = [pressing, time.time() // _MAX_VERSION_SECONDS]
    if with_reviews:
        pending = _urgent(Claim.objects.filter(review=Claim.Review.PENDING))
        parts.append(pending.aggregate(Sum("pk")))
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
