"""What the encoder is told about each word, besides its spelling.

A few thousand articles are too few to learn these from the words alone. Stored weights depend on
every number here: a change needs a new model format.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import ceil

import numpy as np
from numpy.typing import NDArray

from summarizer.backends.pointer.passage import Passage
from summarizer.backends.pointer.vocabulary import Vocabulary, shape
from summarizer.text import english
from summarizer.text.counting import Rule, word_length
from summarizer.text.traits import is_full_stop, is_function_word
from summarizer.text.words import WIDE_SPACE, Word

_FEATURE_SIZES = {
    "last character": 2048,
    "script": 5,
    "length": 10,
    "sentence": 7,
    "repeats": 4,
    "shared": 5,
    "bracket": 3,
    "headline length": 24,
}
*_OFFSETS, FEATURE_VALUES = accumulate(_FEATURE_SIZES.values(), initial=0)
"""Features share one embedding table. The vocabulary's tags follow `FEATURE_VALUES`."""
_MAX_VALUES = np.array(list(_FEATURE_SIZES.values())) - 1
_OPENING, _CLOSING = ("補助記号-括弧開", english.OPENING), ("補助記号-括弧閉", english.CLOSING)


def lengths(words: Sequence[Word], rule: Rule = Rule.CHARACTERS) -> list[int]:
    """Return each word's length in whole cells, which the model counts in. Halves round up."""
    return [ceil(word_length(word.text, rule)) for word in words]


def tag_features(word: Word, vocabulary: Vocabulary) -> tuple[int, int]:
    tag_id = vocabulary.tag_id
    return FEATURE_VALUES + tag_id(word.tag), FEATURE_VALUES + tag_id(word.inflection)


def word_features(passage: Passage, vocabulary: Vocabulary) -> NDArray[np.int64]:
    words, body_start = passage.words, len(passage.headline)
    sizes, shared = lengths(words), _common_run_lengths(passage)
    repeats = Counter([word.key for word in words])
    headline_length = (sum(sizes[:body_start]) + 1) // 2
    rows = []
    sentence = 0
    bracket = 0
    for i, word in enumerate(words):
        if i == body_start:
            sentence, bracket = 1, 0
        if word.tag in _CLOSING:
            bracket = 0
        elif word.tag in _OPENING:
            bracket = 1 if word.key == "(" else 2
        last_character, script = _spelling_features(word.key)
        row = (
            last_character,
            script,
            sizes[i],
            sentence,
            repeats[word.key] - 1,
            shared[i],
            bracket,
            headline_length,
        )
        rows.append(row + tag_features(word, vocabulary))
        if sentence > 0 and is_full_stop(word):
            sentence += 1
    table = np.array(rows, np.int64)
    table[:, : len(_FEATURE_SIZES)] = (
        np.minimum(table[:, : len(_FEATURE_SIZES)], _MAX_VALUES) + _OFFSETS
    )
    return table


def spans(passage: Passage, rule: Rule) -> NDArray[np.int64]:
    """Return the length from each word's start to the end of the word, phrase and sentence."""
    found: list[tuple[int, int, int]] = []
    for part in (passage.body, passage.headline):
        phrase = sentence = 0
        for word, size in zip(reversed(part), reversed(lengths(part, rule)), strict=True):
            if word.key == WIDE_SPACE or is_full_stop(word):
                sentence = 0
            sentence += size
            found.append((size, size + phrase, sentence))
            phrase = 0 if is_function_word(word) else phrase + size
    return np.array(found[::-1], np.int64)


def _common_run_lengths(passage: Passage) -> list[int]:
    """Return, for each word, the longest run around it that headline and body share."""
    headline, body = ([word.key for word in part] for part in passage)
    places = defaultdict(list)
    for j, key in enumerate(body):
        places[key].append(j)
    longest = [0] * (len(headline) + len(body))
    for i, key in enumerate(headline):
        for j in places[key]:
            if i and j and headline[i - 1] == body[j - 1]:
                continue
            run, max_run = 1, min(len(headline) - i, len(body) - j)
            while run < max_run and headline[i + run] == body[j + run]:
                run += 1
            for at in (*range(i, i + run), *range(len(headline) + j, len(headline) + j + run)):
                longest[at] = max(longest[at], run)
    return longest


@lru_cache(maxsize=16384)
def _spelling_features(key: str) -> tuple[int, int]:
    """Return ids for the last character, and the script: digit, Latin, either kana or other."""
    script = sum(key[0] > last for last in ("9", "\u024f", "\u309f", "\u30ff"))
    return ord(shape(key)[-1]) % _FEATURE_SIZES["last character"], script
