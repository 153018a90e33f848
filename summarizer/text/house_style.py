"""A newsroom's spellings, and a slot's width for digits and letters.

One search serves drafts and warnings. Only a warning reaches into a name: an editor judges it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from summarizer.text.language import Language
from summarizer.text.names import names_in
from summarizer.text.words import find, fold, morphemes, split

ONLY_AS_NAMES = frozenset("日中朝台比加")
"""These stand for a country only as a name: 25日 says nothing of Japan."""
_MAX_ARTICLE_CHARACTERS = 10_000
_LETTER = "0-9A-Za-zÀ-ÖØ-öø-ɏ"
# In folded text. A number keeps its point and commas, and a keycap emoji is no digit.
_RUN = re.compile(rf"(?:[{_LETTER}](?![\ufe0f\u20e3\u0300-\u036f])|(?<=[0-9])[.,](?=[0-9]))+")
_KANJI = re.compile("[\u3400-\u9fff々]+")
_WIDEN = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s|\n)\W*$")
_LONG_LOWERCASE_WORD = re.compile(r"\b[a-z]{4}")
"""A text in Title Case has none."""


class Width(StrEnum):
    AS_WRITTEN = ""
    HALF = "half"
    FULL = "full"


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class HouseStyle:
    spellings: tuple[tuple[str, ...], ...] = ()
    """Each is the house spelling, then the spellings that it replaces."""
    width: Width = Width.AS_WRITTEN
    language: Language = Language.JAPANESE

    def __hash__(self) -> int:
        """Hash only the list's length, since caches ask often and a list may be very long."""
        return hash((len(self.spellings), self.width, self.language))

    def __bool__(self) -> bool:
        return bool(self.spellings or self.width)

    def apply(self, text: str, prefix: str = "", keep: Sequence[str] = ()) -> str:
        """Return the text in this style, but with its prefix and the words to keep as typed."""
        if not self:
            return text
        typed = [Replacement(0, len(prefix), prefix)] if prefix and text.startswith(prefix) else []
        typed += _kept_words(text, keep)
        styled = list(self.in_width(text))
        for start, end, own in reversed(typed):
            styled[start:end] = own
        respelt = [new for new in self._respellings(text, False) if not _overlaps(new, typed)]
        return replaced("".join(styled), respelt)

    def in_width(self, text: str) -> str:
        """Return the text with its digits and letters in this width, one character for one."""
        return replaced(text, self._widths(text))

    def corrections(self, text: str, *, in_names: bool = False) -> list[Replacement]:
        """Return what is not in this style, in order, with what to write there."""
        respelt = self._respellings(text, in_names)
        return sorted(respelt + [new for new in self._widths(text) if not _overlaps(new, respelt)])

    def reversions(self, text: str, article: str) -> list[Replacement]:
        """Return how to put the article's own spellings back, so that none looks like a change."""
        if not self.spellings:
            return []
        return _style_of(article[:_MAX_ARTICLE_CHARACTERS], self).corrections(text)

    def _widths(self, text: str) -> list[Replacement]:
        found = []
        for run in _RUN.finditer(fold(text)) if self.width else ():
            # An accented letter has no full-width form, so its word stays half-width.
            is_wide = self.width == Width.FULL and run[0].isascii()
            wanted = run[0].translate(_WIDEN) if is_wide else run[0]
            if wanted != text[run.start() : run.end()]:
                found.append(Replacement(*run.span(), wanted))
        return found

    @cached_property
    def _by_first_character(self) -> dict[str, list[tuple[str, str, str]]]:
        index: dict[str, list[tuple[str, str, str]]] = {}
        for house, *others in self.spellings:
            for other in filter(None, others):
                key = fold(other).casefold()
                index.setdefault(key[0], []).append((key, other, house))
        return index

    def _respellings(self, text: str, in_names: bool) -> list[Replacement]:
        """Return the word list's replacements, in order. Of two that overlap, the longer wins."""
        caseless, index = fold(text).casefold(), self._by_first_character
        search = _in_english if self.language == Language.ENGLISH else _in_japanese
        found = [
            replacement
            for first in dict.fromkeys(caseless)
            for key, other, house in index.get(first, ())
            if key in caseless
            for replacement in search(text, other, self.in_width(house), in_names)
        ]
        chosen: list[Replacement] = []
        for replacement in sorted(found, key=lambda one: one.start - one.end):
            if not _overlaps(replacement, chosen):
                chosen.append(replacement)
        return sorted(chosen)


def replaced(text: str, replacements: Sequence[Replacement]) -> str:
    """Make the replacements, which must be in order."""
    for start, end, new in reversed(replacements):
        text = text[:start] + new + text[end:]
    return text


def span_before(start: int, end: int, replacements: Sequence[Replacement]) -> tuple[int, int]:
    """Map a span of the replaced text to the original. Part of a replacement gives all of it."""
    for old_start, old_end, new in replacements:
        new_end, shift = old_start + len(new), old_end - old_start - len(new)
        start = start + shift if start >= new_end else min(start, old_start)
        end = max(end, new_end) + shift if end > old_start else end
    return start, end


@lru_cache(maxsize=64)
def _style_of(article: str, style: HouseStyle) -> HouseStyle:
    """Return the style that writes the article's spelling for each house spelling that it lacks."""
    folded = fold(article)
    own = {
        house: article[start:end]
        for start, end, house in reversed(style.corrections(article))
        if fold(house) not in folded
    }
    return HouseStyle(tuple((word, house) for house, word in own.items()), language=style.language)


def _kept_words(text: str, keep: Sequence[str]) -> Iterator[Replacement]:
    """Yield each place of a word to keep, in the width that it was typed in."""
    for word in keep:
        for match in re.finditer(re.escape(fold(word)), fold(text), re.IGNORECASE):
            start, end = match.span()
            if find(match[0], text[max(0, start - 1) : end + 1]) >= 0:  # Not within a number.
                yield Replacement(start, end, word if match[0] == fold(word) else text[start:end])


def _in_japanese(text: str, other: str, house: str, in_names: bool) -> Iterator[Replacement]:
    """Find a spelling as whole words: 京都 is not in 東京都, nor 澤 in 澤選手."""
    folded, words, names = _parsed(text)
    words = [word for word in words if other not in ONLY_AS_NAMES or "固有名詞" in word[2]]
    starts, ends = {start for start, _, _ in words}, {end for _, end, _ in words}
    # As typed, since a house spelling may differ only in width or case.
    right = _spans(house, text)
    if len(house) > len(other):  # In any width, or ＪＲ東 for 東 would gain another JR.
        right += _spans(fold(house), folded)
    if not in_names:  # The list may respell a whole name, but one character is not meant as one.
        right += [
            (start, end) for start, end in names if end - start > len(other) or len(other) == 1
        ]
    for start, end in _spans(fold(other), folded, re.IGNORECASE):
        if start in starts and end in ends and not _is_within(start, end, right):
            yield Replacement(start, end, house)


@lru_cache(maxsize=64)
def _parsed(text: str) -> tuple[str, list[tuple[int, int, str]], list[tuple[int, int]]]:
    """Return the folded text, its morphemes' spans and tags, and the spans of its names."""
    text = text.replace("\n", "。")
    folded = fold(text)
    names = [span for name in names_in(split(text)) for span in _spans(name, folded)]
    words = list(morphemes(folded))
    names += [  # MeCab splits 日本海 into a name and a suffix.
        (name.start, tail.end)
        for name, tail in pairwise(words)
        if "固有名詞-地名" in name.tag
        and tail.end - tail.start == 1
        and _KANJI.fullmatch(folded, name.start, tail.end)
    ]
    return folded, [(word.start, word.end, word.tag) for word in words], names


def _in_english(text: str, other: str, house: str, in_names: bool) -> Iterator[Replacement]:
    """Find a spelling as whole words, but not in a name, as harbor is in Pearl Harbor."""
    capitalised = house[:1].upper() + house[1:] if house.islower() else house
    # As typed, since a house spelling may differ only in case or in its full stops.
    forms = (house, house[:1].upper() + house[1:])
    right = [span for form in forms for span in _word_spans(form, text, re.NOFLAG)]
    flags = re.NOFLAG if other.isupper() else re.IGNORECASE  # US is not us.
    is_title_case = not _LONG_LOWERCASE_WORD.search(text)
    for start, end in _word_spans(other, text, flags):
        is_first = _SENTENCE_START.search(text[max(0, start - 10) : start]) is not None
        has_new_capital = text[start].isupper() and other.islower() and house.islower()
        is_name = has_new_capital and (not is_first or text[end : end + 2].istitle())
        if _is_within(start, end, right) or (is_name and not (in_names or is_title_case)):
            continue
        takes_capital = text[start].isupper() if is_first else is_title_case and has_new_capital
        shares_stop = house.endswith(".") and text[end : end + 1] == "."
        yield Replacement(start, end + shares_stop, capitalised if takes_capital else house)


def _spans(word: str, text: str, flags: re.RegexFlag = re.NOFLAG) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(re.escape(word), text, flags)]


def _word_spans(word: str, text: str, flags: re.RegexFlag) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text, flags)]


def _is_within(start: int, end: int, spans: Iterable[tuple[int, int]]) -> bool:
    return any(first <= start and end <= last for first, last in spans)


def _overlaps(one: Replacement, others: Iterable[Replacement]) -> bool:
    return any(one.start < other.end and other.start < one.end for other in others)
