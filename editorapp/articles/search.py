"""Finding articles by the words in their ids, texts and published summaries."""

from collections.abc import Iterable

from django.db.models import Q

from editorapp.articles import search_index
from editorapp.articles.models import Article, Revision, UnindexedRevision, held_back
from summarizer.checks.parsed_text import normalised

_MAX_CANDIDATES = 10_000
"""With more than these, reading the newest texts one by one soon fills a page."""


def has_words(query: str) -> Q:
    """Return a condition on current revisions: each word is in the text, or a summary that is out.

    Width and case do not matter.
    """
    words = normalised(query).split()
    condition = Q()
    for word in words:
        in_summary = Q(article__summary_text__contains=word) & ~held_back()
        condition &= Q(search_text__contains=word) | in_summary
    # The backlog comes first, or a revision that is indexed meanwhile would be found in neither.
    unindexed = _find_in_backlog(condition) if words else []
    if (indexed := search_index.find(words, _MAX_CANDIDATES + 1)) is None:
        return condition
    candidates = {*unindexed, *indexed}
    are_few = len(candidates) <= _MAX_CANDIDATES
    return (Q(pk__in=candidates) if are_few else Q(pk__lte=max(candidates))) & condition


def set_summaries(article_id: int, texts: Iterable[str]) -> None:
    """Make these the summaries by which the article is found. The caller holds its lock."""
    search_index.remove([article_id])
    Article.objects.filter(pk=article_id).update(summary_text=normalised("\n".join(texts)))
    search_index.add([article_id])


def _find_in_backlog(condition: Q) -> list[int]:
    """Return the newest revisions that meet the condition, back to the oldest that is unindexed."""
    if (oldest := UnindexedRevision.objects.order_by("pk").first()) is None:
        return []
    found = Revision.objects.filter(condition, pk__gte=oldest.pk).order_by("-pk")
    return list(found.values_list("pk", flat=True)[: _MAX_CANDIDATES + 1])
