"""From the verifier's doubts about single tokens to a warning on words, with its passage."""

from collections.abc import Sequence
from itertools import pairwise

from summarizer.checks.findings import Span
from summarizer.corpus import Article
from summarizer.text.words import fold, morphemes
from summarizer.verifier.excerpts import SEARCHED, sentences

_SHARE_OF_WORST = 0.4
"""A neighbouring token is marked too, if it is at least this doubtful beside the worst."""
_MIN_MARKED = 2
_CONTEXT, _CONTEXT_WEIGHT = 3, 3


def words_at_fault(text: str, spans: Sequence[Span], probs: Sequence[float]) -> Span:
    """Return the stretch around the most doubtful token, widened to whole words."""
    tokens = [pair for pair in zip(spans, probs, strict=False) if pair[0].end > pair[0].start]
    first = last = max(range(len(tokens)), key=lambda i: tokens[i][1])
    floor = _SHARE_OF_WORST * tokens[first][1]
    while first > 0 and tokens[first - 1][1] >= floor:
        first -= 1
    while last + 1 < len(tokens) and tokens[last + 1][1] >= floor:
        last += 1
    start, end = _whole_words(text, tokens[first][0].start, tokens[last][0].end)
    if end - start < _MIN_MARKED:  # A lone particle or comma says little without its word.
        return _whole_words(text, max(0, start - 1), end)
    return Span(start, end)


def _whole_words(text: str, start: int, end: int) -> Span:
    touched = [word for word in morphemes(fold(text)) if word.start < end and start < word.end]
    return Span(min([start, *(w.start for w in touched)]), max([end, *(w.end for w in touched)]))


def passage_about(text: str, fault: Span, article: Article) -> str:
    """Return the article's sentence that shares most with the text, above all near the fault."""
    weights: dict[str, int] = {}
    for at, pair in enumerate(map("".join, pairwise(fold(text)))):
        is_near = fault.start - _CONTEXT <= at < fault.end + _CONTEXT - 1
        weights[pair] = max(weights.get(pair, 0), _CONTEXT_WEIGHT if is_near else 1)

    def shared(sentence: str) -> int:
        folded = fold(sentence)
        return sum(weight for pair, weight in weights.items() if pair in folded)

    body = article.body[:SEARCHED] if article.body.strip() else article.title
    best = max((body[slice(*span)].strip() for span in sentences(body)), key=shared, default="")
    return best if shared(best) else ""
