"""The part of an article that the verifier reads, and where a text's characters come from in it."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from summarizer.checks.findings import Span
from summarizer.corpus import Article
from summarizer.text.words import fold

_MAX_TITLE, _MIN_OPENING, _MAX_OPENING, _MAX_LATER = 100, 300, 380, 160
"""In characters. The opening runs on to the end of its last sentence, if that is near."""
MAX_SEARCHED_CHARACTERS = 20_000
_MIN_SHARED_TRIGRAMS, _MAX_LATER_SENTENCES = 3, 2
_SENTENCE = re.compile(r"[^。\n]+[。\n]*")
_MAX_SHORT_SKIP = 12


class Transition(IntEnum):
    """How a text's character follows the one before, in the excerpt. Weights depend on these."""

    CONTINUES = 0
    NOT_FOUND = 1
    STARTS = 2
    SKIPS_A_LITTLE = 3
    SKIPS_IN_SENTENCE = 4
    GOES_BACK_IN_SENTENCE = 5
    CHANGES_SENTENCE = 6


class Origin(NamedTuple):
    position: int | None
    """The offset in `Article.text` of the excerpt."""
    step: Transition


def sentences(text: str) -> list[Span]:
    return [Span(*match.span()) for match in _SENTENCE.finditer(text)]


def excerpt(article: Article, text: str = "") -> Article:
    """Return the headline, the opening, and any later sentences that `text` draws on."""
    title, body = article.title.strip()[:_MAX_TITLE], article.body.strip()[:MAX_SEARCHED_CHARACTERS]
    stop = body.find("。", _MIN_OPENING - 1, _MAX_OPENING)
    end = stop + 1 if stop >= 0 else _MAX_OPENING
    missing = _not_in(_not_in(_trigrams(text), title), body[:end])
    needs_more = len(missing) >= _MIN_SHARED_TRIGRAMS
    later = [span for span in sentences(body) if span.end > end] if needs_more else []
    chosen: list[Span] = []
    while later and len(missing) >= _MIN_SHARED_TRIGRAMS and len(chosen) < _MAX_LATER_SENTENCES:
        shared = {span: missing - _not_in(missing, body[slice(*span)]) for span in later}
        best = max(later, key=lambda span: len(shared[span]))
        if len(shared[best]) < max(_MIN_SHARED_TRIGRAMS, len(text) // 6):
            break
        chosen.append(best)
        missing -= shared[best]
    parts = [body[max(start, end) : stop][:_MAX_LATER] for start, stop in sorted(chosen)]
    return Article(title, re.sub(r"\s*\n\s*", "", "".join([body[:end], *parts])))


def _trigrams(text: str) -> set[str]:
    folded = fold(text)
    return {folded[start : start + 3] for start in range(len(folded) - 2)}


def _not_in(trigrams: set[str], text: str) -> set[str]:
    folded = fold(text)
    return {trigram for trigram in trigrams if trigram not in folded}


def origins(text: str, source: str) -> list[Origin]:
    """Trace each character of `text` to `source`, taking the longest match, then the nearest."""
    text, source = fold(text), fold(source.replace("\n", "。"))
    found: list[Origin] = []
    last: int | None = None
    while (start := len(found)) < len(text):
        size = 0
        while start + size < len(text) and text[start : start + size + 1] in source:
            size += 1
        # A lone kana or comma is a joint that the writer made, though the article has one too.
        if size == 0 or (size == 1 and text[start] < "ァ" and not text[start].isascii()):
            found.append(Origin(None, Transition.NOT_FOUND))
            continue
        run = text[start : start + size]
        ahead = source.find(run, 0 if last is None else last + 1)
        position = ahead if ahead >= 0 else source.rfind(run)
        found.append(Origin(position, _step(source, last, position)))
        found += [Origin(position + offset, Transition.CONTINUES) for offset in range(1, size)]
        last = position + size - 1
    return found


def _step(source: str, last: int | None, position: int) -> Transition:
    if last is None:
        return Transition.STARTS
    if "。" in source[min(last, position) : max(last, position)]:
        return Transition.CHANGES_SENTENCE
    if position <= last:
        return Transition.GOES_BACK_IN_SENTENCE
    return (
        Transition.SKIPS_A_LITTLE
        if position - last <= _MAX_SHORT_SKIP
        else Transition.SKIPS_IN_SENTENCE
    )


def largest_transition(found: Sequence[Origin]) -> Transition:
    return max(origin.step for origin in found)
