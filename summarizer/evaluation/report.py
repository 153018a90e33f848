"""The figures that `evaluate` prints."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from summarizer.corpus import Article, Reference
from summarizer.evaluation.distance import edit_rate
from summarizer.evaluation.rouge import rouge, scored_words
from summarizer.text.counting import graphemes
from summarizer.text.facts import numbers
from summarizer.text.form import fault
from summarizer.text.words import morphemes

_OVERLAP_SIZES = range(2, 26)


class Pair(NamedTuple):
    article: Article
    reference: Reference
    draft: str


def scores(pairs: Iterable[Pair], limit: int | None) -> dict[str, float]:
    """Means over the pairs, as percentages. ROUGE sees only the first `limit` characters."""
    rows = [_score(pair, limit) for pair in pairs]
    return {name: _percentage([row[name] for row in rows]) for name in rows[0]}


def overlap(pairs: Iterable[Pair], limit: int | None) -> dict[str, float | None]:
    """By n, the mean share of a draft's n-grams that its article has (Weber et al. 2018).

    Drafts shorter than n words are left out; `None` means that all were.
    """
    shares: dict[int, list[float]] = {n: [] for n in _OVERLAP_SIZES}
    for pair in pairs:
        draft, article = _words(_trim(pair.draft, limit)), _words(pair.article.text)
        for n in _OVERLAP_SIZES:
            if grams := _ngrams(draft, n):
                known = set(_ngrams(article, n))
                shares[n].append(fmean(gram in known for gram in grams))
    return {str(n): _percentage(values) if values else None for n, values in shares.items()}


def _score(pair: Pair, limit: int | None) -> dict[str, float]:
    reference, draft = pair.reference.text, pair.draft
    expected, found = scored_words(reference), scored_words(_trim(draft, limit))
    row: dict[str, float] = {}
    for variant in ("rouge1", "rouge2", "rougeL"):
        score = rouge(variant, expected, found)
        row |= {f"{variant}_f": score.f, f"{variant}_recall": score.recall}
    row["edit_rate"] = edit_rate(draft, reference)
    if limit is not None:
        row["over"] = len(graphemes(draft)) > limit
    row["broken"] = fault(draft, pair.reference.form) is not None
    row["unknown_number"] = not numbers(draft) <= numbers(pair.article.text)
    return row


def _trim(text: str, limit: int | None) -> str:
    return "".join(graphemes(text)[:limit])


def _words(text: str) -> list[str]:
    return [text[unit.start : unit.end] for unit in morphemes(text) if unit.tag != "空白"]


def _ngrams(words: list[str], n: int) -> list[tuple[str, ...]]:
    return [tuple(words[i : i + n]) for i in range(len(words) - n + 1)]


def _percentage(values: Sequence[float]) -> float:
    return round(100 * fmean(values), 1)
