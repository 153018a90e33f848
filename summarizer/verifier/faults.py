"""From the verifier's doubts about single tokens to a warning on words, with its passage."""

from collections.abc import Sequence
from itertools import pairwise

from summarizer.checks.findings import Span
from summarizer.corpus import Article
from summarizer.text.words import fold, morphemes
from summarizer.verifier.excerpts import MAX_SEARCHED_CHARACTERS, sentences

_MIN_RELATIVE_PROB = 0.4
"""A neighbouring token is marked too, if it is at least this doubtful beside the worst."""
_MIN_SPAN_LENGTH = 2
_CONTEXT, _CONTEXT_WEIGHT = 3, 3


def words_at_fault(text: str, spans: Sequence[Span], probs: Sequence[float]) -> Span:
    """Return the stretch around the most doubtful token, widened to whole words."""
    probs = [prob for span, prob in zip(spans, probs, strict=False) if span.end > span.start]
    spans = [span for span in spans if span.end > span.start]  # Special tokens cover no text.
    first = last = probs.index(max(probs))
    floor = _MIN_RELATIVE_PROB * max(probs)
    while first > 0 and probs[first - 1] >= floor:
        first -= 1
    while last + 1 < len(probs) and probs[last + 1] >= floor:
        last += 1
    start, end = _whole_words(text, spans[first].start, spans[last].end)
    if end - start < _MIN_SPAN_LENGTH:  # A lone particle or comma says little without its word.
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

    body = article.body[:MAX_SEARCHED_CHARACTERS] if article.body.strip() else article.title
    best = max((body[slice(*span)].strip() for span in sentences(body)), key=shared, default="")
    return best if shared(best) else ""
