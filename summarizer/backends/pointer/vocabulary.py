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
from summarizer.text.traits import is_function_word
from summarizer.text.words import NUMBER_TAG, Word

END, UNKNOWN = 0, 1
"""Ids in every table. END also stands before a summary's first word."""
N_SPECIAL = 2

_DIGITS = re.compile(r"\d[\d.,]*")


@lru_cache(maxsize=16384)
def shape(key: str) -> str:
    """Return the spelling that a word is embedded by. All numbers look alike: `25日` is `0日`."""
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
        return {word.key: i for i, word in enumerate(self.generated, N_SPECIAL)}

    @property
    def is_polite(self) -> bool:
        return "まし" in self.generated_ids

    @cached_property
    def tables(self) -> dict[Rule, NDArray[np.int32]]:
        """Return the cache in which `source.py` keeps its rows for the generated words."""
        return {}

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words, N_SPECIAL)}

    @cached_property
    def _tag_ids(self) -> dict[str, int]:
        return {tag: i for i, tag in enumerate(self.tags, N_SPECIAL)}

    def extended(self, other: "Vocabulary") -> "Vocabulary":
        """Return a copy with `other`'s new entries appended, so that ids keep their meaning."""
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
    min_count: int,
    max_generated: int,
    already_generated: Iterable[Word] = (),
    language: Language = Language.JAPANESE,
) -> Vocabulary:
    """Build a vocabulary from passages, each with the words of its summaries.

    A word is generated if summaries repeatedly use it for grammar, or where the article lacks it. A
    number never is, so that every number in a draft comes from its article. Words that are
    generated already, `already_generated`, do not count towards the maximum.
    """
    seen: Counter[str] = Counter()
    needed: Counter[str] = Counter()
    word_counts: Counter[Word] = Counter()
    tags: set[str] = set()
    for passage, summaries in pairs:
        written = [word for summary in summaries for word in summary]
        available = {word.key for word in passage.words}
        seen.update({shape(word.key) for word in passage.words + written})
        tags.update(tag for word in passage.words for tag in (word.tag, word.inflection))
        word_counts.update(written)
        needed.update(
            word.key
            for word in written
            if (is_function_word(word) or word.key not in available)
            and word.tag != NUMBER_TAG
            and shape(word.key) == word.key
        )
    commonest = {word.key: word for word, _ in reversed(word_counts.most_common())}
    ranked = sorted(
        needed.keys() - {word.key for word in already_generated},
        key=lambda key: (-needed[key], key),
    )
    generated = [commonest[key] for key in ranked[:max_generated] if needed[key] > 1]
    known = {word for word, times in seen.items() if times >= min_count}
    keys_known = sorted(known | {word.key for word in generated})
    return Vocabulary(keys_known, sorted(tags), generated, language=language)


def whole_vocabulary(
    pairs: Iterable[tuple[Passage, Sequence[list[Word]]]],
    *,
    min_count: int,
    max_generated: int,
    language: Language,
) -> Vocabulary:
    """Build the papers' vocabulary, in which every frequent word is embedded and generated."""
    word_counts: Counter[Word] = Counter()
    for passage, summaries in pairs:
        for words in (*passage, *summaries):
            word_counts.update(words)
    seen: Counter[str] = Counter()
    for word, times in word_counts.items():
        seen[word.key] += times
    commonest = {word.key: word for word, _ in reversed(word_counts.most_common())}
    keys = [key for key, times in seen.most_common(max_generated) if times >= min_count]
    return Vocabulary(keys, [], [commonest[key] for key in keys], language=language)
