"""What the encoder is told about each word, besides its spelling.

A few thousand articles are too few to learn these from the words alone. Stored weights depend on
every number here: a change needs a new model format.
"""

from collections import Counter
from itertools import accumulate
from math import ceil

from summarizer.models.passage import Passage
from summarizer.models.vocabulary import Vocabulary, is_grammar, shape
from summarizer.text.counting import Rule, word_length
from summarizer.text.words import WIDE_SPACE, Word

_SIZES = {
    "last character": 2048,
    "script": 5,
    "length": 10,
    "sentence": 7,
    "repeats": 4,
    "shared": 5,
    "bracket": 3,
    "headline length": 24,
}
*_OFFSETS, FEATURE_VALUES = accumulate(_SIZES.values(), initial=0)
"""Features share one embedding table. The vocabulary's tags follow `FEATURE_VALUES`."""


def lengths(words: list[Word], rule: Rule = Rule.CHARACTERS) -> list[int]:
    """The model counts down in whole cells, so half of one is rounded up."""
    return [ceil(word_length(word.text, rule)) for word in words]


def tag_features(word: Word, vocabulary: Vocabulary) -> list[int]:
    return [FEATURE_VALUES + vocabulary.tag_id(tag) for tag in (word.tag, word.inflection)]


def word_features(passage: Passage, vocabulary: Vocabulary) -> list[list[int]]:
    words, sizes = passage.words, lengths(passage.words)
    repeats = Counter(word.key for word in words)
    shared = _shared(passage.headline, passage.body) + _shared(passage.body, passage.headline)
    headline_length = (sum(sizes[: len(passage.headline)]) + 1) // 2
    rows, sentence, bracket = [], 1, 0
    for i, word in enumerate(words):
        in_body = i >= len(passage.headline)
        if i == len(passage.headline) or word.tag == "補助記号-括弧閉":
            bracket = 0
        if word.tag == "補助記号-括弧開":
            bracket = 1 if word.key == "(" else 2
        values = (
            ord(shape(word.key)[-1]) % _SIZES["last character"],
            _script(word.key[0]),
            sizes[i],
            sentence if in_body else 0,
            repeats[word.key] - 1,
            shared[i],
            bracket,
            headline_length,
        )
        rows.append(
            [
                offset + min(value, size - 1)
                for value, offset, size in zip(values, _OFFSETS, _SIZES.values(), strict=True)
            ]
            + tag_features(word, vocabulary)
        )
        sentence += in_body and word.key == "。"
    return rows


def spans(passage: Passage, rule: Rule) -> list[tuple[int, int, int]]:
    """Characters from each word's start to the end of the word, its phrase and its sentence."""
    found: list[tuple[int, int, int]] = []
    for part in (passage.body, passage.headline):
        phrase = sentence = 0
        for word, size in zip(reversed(part), reversed(lengths(part, rule)), strict=True):
            if word.key in ("。", WIDE_SPACE):
                sentence = 0
            sentence += size
            found.append((size, size + phrase, sentence))
            phrase = 0 if is_grammar(word) else phrase + size
    return found[::-1]


def _shared(words: list[Word], others: list[Word]) -> list[int]:
    """For each word, the longest run of up to four words around it that `others` has too."""
    keys, other_keys = [word.key for word in words], [word.key for word in others]
    longest = [0] * len(keys)
    for n in range(1, 5):
        runs = {tuple(other_keys[i : i + n]) for i in range(len(other_keys) - n + 1)}
        for i in range(len(keys) - n + 1):
            if tuple(keys[i : i + n]) in runs:
                longest[i : i + n] = [n] * n
    return longest


def _script(char: str) -> int:
    """Digit, Latin, hiragana, katakana, anything else."""
    return sum(char > last for last in ("9", "\u024f", "\u309f", "\u30ff"))
