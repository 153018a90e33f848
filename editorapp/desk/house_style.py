"""The house style, and the house words and published summaries that a model server is shown."""

from functools import lru_cache
from typing import Any

from django.db.models.functions import Substr

from editorapp.articles.incoming import text_checksum
from editorapp.articles.likeness import terms
from editorapp.articles.models import Revision, held_back
from editorapp.desk.checking import word_groups, word_list
from editorapp.desk.models import Preferences, Summary
from editorapp.drafting.models import Slot
from summarizer.corpus import Article as Content
from summarizer.text.form import Form
from summarizer.text.house_style import HouseStyle, Width
from summarizer.text.house_words import HouseWord
from summarizer.text.language import Language

_MAX_COMPARED = 500
"""Only a slot's latest summaries are compared, so the archive's size does not matter."""
_MAX_EXAMPLES = 5
_OPENING_LENGTH = 300
_NEAR_COPY_SHARE = 0.6
"""Of the shorter text's terms. The summary of such an article would give the answer away."""

_terms = lru_cache(maxsize=4 * _MAX_COMPARED)(terms)


def house_style(language: str, width: str, **signal: Any) -> HouseStyle:
    return word_list().style(Language(language), Width(width))


def house_words(**signal: Any) -> list[HouseWord]:
    groups = filter(None, word_groups(Preferences.current().spellings))
    pairs = [(other, house) for house, *others in groups for other in others]
    return [HouseWord(form, other, house) for form in Form for other, house in pairs]


def similar_summaries(article: Content, slot: Slot, **signal: Any) -> list[tuple[Content, str]]:
    """Return other articles that readers can see, with their summaries, most similar first."""
    summaries = _latest_summaries(slot)
    for own_id in _articles_with(article):
        summaries.pop(own_id, None)
    revisions = Revision.objects.filter(
        article__in=summaries, is_current=True, language=slot.language
    )
    own, similarity = _terms(Content(article.title, article.body[:_OPENING_LENGTH])), {}
    for pk, title, body in revisions.values_list("pk", "title", Substr("body", 1, _OPENING_LENGTH)):
        other = _terms(Content(title, body))
        shared = len(own & other)
        is_same_headline = title and title == article.title
        if shared < _NEAR_COPY_SHARE * min(len(own), len(other)) and not is_same_headline:
            similarity[pk] = shared / len(own | other)
    best = sorted(similarity, key=lambda pk: (-similarity[pk], -pk))[:_MAX_EXAMPLES]
    found = Revision.objects.only("article", "title", "body").in_bulk(best)
    return [(found[pk].content, summaries[found[pk].article_id]) for pk in best]


def _latest_summaries(slot: Slot) -> dict[int, str]:
    """Map articles' ids to their summaries, without any that is held, stale or reserved."""
    latest = Summary.objects.filter(slot=slot).order_by("-changed_at")[:_MAX_COMPARED]
    shown = Summary.objects.filter(
        pk__in=list(latest.values_list("pk", flat=True)),
        is_current=True,
        stale_at=None,
        withdrawn_at=None,
        hold="",
        article__reservation=None,
    )
    return dict(shown.exclude(held_back()).values_list("article", "text"))


def _articles_with(text: Content) -> list[int]:
    same = Revision.objects.filter(checksum=text_checksum(*text))
    return list(same.values_list("article", flat=True))
