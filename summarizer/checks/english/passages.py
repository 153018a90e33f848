"""Which passages of an English article a summary uses, and which of its words are not there."""

from collections.abc import Iterator, Sequence

from summarizer.checks.english.numbers import amounts
from summarizer.checks.english.parsed_text import ParsedText
from summarizer.checks.findings import Span

_MAX_OCCURRENCES = 50


def used_passages(summary: ParsedText, article: ParsedText, start: int, end: int) -> list[Span]:
    """Return the spans of `article.text[start:end]` that the summary uses, longest first."""
    found: list[Span] = []

    def cost(span: Span) -> int:
        # News puts what matters first, and a summary's words mostly stand together.
        return span.start + 2 * min((abs(span.start - other.start) for other in found), default=0)

    runs = _runs(summary, article, start, end)
    for places in sorted(runs, key=lambda places: places[0].start - places[0].end):
        found.append(min(places, key=cost))
    return found


def _runs(summary: ParsedText, article: ParsedText, start: int, end: int) -> Iterator[list[Span]]:
    """Yield, for each maximal run of the summary's words, its occurrences in the article."""
    ours, first = summary.tokens, 0
    theirs = [token for token in article.tokens if token.span.end <= end]
    while first < len(ours):
        places = article.places.get(ours[first].stem, []) if ours[first].is_content else []
        places = [at for at in places if at < len(theirs) and theirs[at].span.start >= start]
        length = 1
        while first + length < len(ours) and (
            longer := [
                at
                for at in places
                if at + length < len(theirs)
                and theirs[at + length].stem == ours[first + length].stem
            ]
        ):
            places, length = longer, length + 1
        if places:
            yield [
                Span(theirs[at].span.start, theirs[at + length - 1].span.end)
                for at in places[:_MAX_OCCURRENCES]
            ]
        first += length


def new_words(summary: ParsedText, article: ParsedText, stand_ins: Sequence[Span]) -> list[Span]:
    """Return the summary's content words that the article lacks.

    Another inflection of the article's word is not new. Numbers have a check of their own.
    """
    known = [*stand_ins, *(amount.span for amount in amounts(summary))]
    return [
        token.span
        for token in summary.tokens
        if token.is_content
        and token.stem not in article.places
        and not any(start < token.span.end and token.span.start < end for start, end in known)
    ]
