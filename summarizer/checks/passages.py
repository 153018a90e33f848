"""Which passages of the article a summary uses, and which of its words are not there."""

from collections.abc import Iterator, Sequence

from summarizer.checks.findings import Span
from summarizer.checks.parsed_text import ParsedText, is_content

_MAX_OCCURRENCES = 50


def used_passages(summary: ParsedText, text: str, start: int, end: int) -> list[Span]:
    """Return the spans of the folded `text[start:end]` that the summary uses, longest first."""
    found: list[Span] = []
    for run in sorted(_runs(summary, text[start:end]), key=len, reverse=True):
        places: list[int] = []
        at = start - 1
        while len(places) < _MAX_OCCURRENCES and (at := text.find(run, at + 1, end)) >= 0:
            places.append(at)
        # News puts what matters first, and a summary's words mostly stand together.
        best = min(places, key=lambda at: at + 2 * min((abs(at - s) for s, _ in found), default=0))
        found.append(Span(best, best + len(run)))
    return found


def _runs(summary: ParsedText, text: str) -> Iterator[str]:
    words, first = summary.words, 0
    while first < len(words):
        last = first
        while (
            is_content(words[first])
            and last < len(words)
            and summary.folded[words[first].start : words[last].end] in text
        ):
            last += 1
        if last > first:
            yield summary.folded[words[first].start : words[last - 1].end]
        first = max(last, first + 1)


def new_words(summary: ParsedText, article: ParsedText, stand_ins: Sequence[Span]) -> list[Span]:
    """Return the summary's content words that the article lacks, in any inflection."""
    return [
        Span(word.start, word.end)
        for word in filter(is_content, summary.words)
        if not article.has(summary.spelling(word))
        and word.lemma not in article.lemmas
        and not any(start <= word.start < end for start, end in stand_ins)
    ]
