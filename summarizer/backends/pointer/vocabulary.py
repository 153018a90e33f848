"""The words that a model knows, and the few that it can write without copying."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from summarizer.backends.pointer.passage import Passage
from summarizer.text.counting import Rule
from summarizer.text.house_words import HouseWord
from summarizer.text.language import Language
from summarizer.text.traits import is_grammar
from summarizer.text.words import NUMBER_TAG, Word

END, UNKNOWN = 0, 1
"""Ids in every table. END also stands before a summary's first word."""
SPECIAL = 2

_DIGITS = re.compile(r"\d[\d.,]*")


@lru_cache(maxsize=16384)
def shape(key: str) -> str:
    """The spelling that a word is embedded by. All numbers look alike: `25日` is `0日`."""
    return _DIGITS.sub("0", key)


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    tags: list[str]
    """Parts of speech and inflections."""
    generated: list[Word]
    house_words: list[HouseWord] = field(default_factory=list)
    language: Language = Language.JAPANESE

    @cached_property
    def generated_ids(self) -> dict[str, int]:
        return {word.key: i for i, word in enumerate(self.generated, SPECIAL)}

    @property
    def is_polite(self) -> bool:
        return "まし" in self.generated_ids

    @cached_property
    def tables(self) -> dict[Rule, NDArray[np.int32]]:
        """Where `source.py` keeps its rows for the generated words."""
        return {}

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words, SPECIAL)}

    @cached_property
    def _tag_ids(self) -> dict[str, int]:
        return {tag: i for i, tag in enumerate(self.tags, SPECIAL)}

    def extended(self, other: "Vocabulary") -> "Vocabulary":
        """With what only `other` has at the end, so that every id keeps its meaning."""
        keys = {word.key for word in self.generated}
        return Vocabulary(
            list(dict.fromkeys(self.words + other.words)),
            list(dict.fromkeys(self.tags + other.tags)),
            self.generated + [word for word in other.generated if word.key not in keys],
            self.house_words,
            self.language,
        )

    def word_id(self, key: str) -> int:
        return self._word_ids.get(key) or self._word_ids.get(shape(key), UNKNOWN)

    def tag_id(self, tag: str) -> int:
        return self._tag_ids.get(tag, UNKNOWN)


def build_vocabulary(
    pairs: Iterable[tuple[Passage, Sequence[list[Word]]]],
    *,
    least_seen: int,
    most_generated: int,
    besides: Iterable[Word] = (),
    language: Language = Language.JAPANESE,
) -> Vocabulary:
    """From passages, each with the words of its summaries.

    A word is generated if summaries repeatedly use it for grammar, or where the article lacks it.
    A number never is, so that every number in a draft comes from its article. Words that are
    generated already, `besides`, do not count towards the most.
    """
    seen: Counter[str] = Counter()
    needed: Counter[str] = Counter()
    readings: Counter[Word] = Counter()
    tags: set[str] = set()
    for passage, summaries in pairs:
        written = [word for summary in summaries for word in summary]
        available = {word.key for word in passage.words}
        seen.update({shape(word.key) for word in passage.words + written})
        tags.update(tag for word in passage.words for tag in (word.tag, word.inflection))
        readings.update(written)
        needed.update(
            word.key
            for word in written
            if (is_grammar(word) or word.key not in available)
            and word.tag != NUMBER_TAG
            and shape(word.key) == word.key
        )
    usual = {word.key: word for word, _ in reversed(readings.most_common())}
    ranked = sorted(
        needed.keys() - {word.key for word in besides}, key=lambda key: (-needed[key], key)
    )
    generated = [usual[key] for key in ranked[:most_generated] if needed[key] > 1]
    known = {word for word, times in seen.items() if times >= least_seen}
    keys_known = sorted(known | {word.key for word in generated})
    return Vocabulary(keys_known, sorted(tags), generated, language=language)


def whole_vocabulary(
    pairs: Iterable[tuple[Passage, Sequence[list[Word]]]],
    *,
    least_seen: int,
    most_generated: int,
    language: Language,
) -> Vocabulary:
    """The papers' kind: every word that occurs often enough is embedded, and can be generated."""
    readings: Counter[Word] = Counter()
    for passage, summaries in pairs:
        for words in (*passage, *summaries):
            readings.update(words)
    seen: Counter[str] = Counter()
    for word, times in readings.items():
        seen[word.key] += times
    usual = {word.key: word for word, _ in reversed(readings.most_common())}
    keys = [key for key, times in seen.most_common(most_generated) if times >= least_seen]
    return Vocabulary(keys, [], [usual[key] for key in keys], language=language)
