"""Passages as tensors.

Each article has its own lexicon: the special ids, the generated words, then its other words.
A summary is a sequence of entries in that lexicon, whether they were copied or generated.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from summarizer.models.features import spans, tag_features, word_features
from summarizer.models.house_words import HouseWord, as_written
from summarizer.models.passage import Passage
from summarizer.models.vocabulary import END, SPECIAL, UNKNOWN, Vocabulary, is_grammar
from summarizer.text import english
from summarizer.text.counting import Rule, count
from summarizer.text.language import Language
from summarizer.text.traits import depth, traits
from summarizer.text.words import Word

Table = NDArray[np.int32]
_SPECIAL_WORDS = [Word("", "", "", "")] * SPECIAL


class SourceTensors(NamedTuple):
    """Shapes are for one article. A batch has articles as a first dimension, padded with zeros."""

    entries: Tensor  # (words,) each word's entry in the lexicon
    spans: Tensor  # (words, 3)
    features: Tensor  # (words, features)
    mask: Tensor  # (words,) false in the padding
    tags: Tensor  # (lexicon, 2) each entry's part of speech and inflection, as features
    word_ids: Tensor  # (lexicon,) its embedding
    lengths: Tensor  # (lexicon,) its whole cells
    halves: Tensor  # (lexicon,) its exact length, in half cells
    depth: Tensor  # (lexicon,) the brackets that it opens, less those that it closes
    traits: Tensor  # (lexicon,) as in text/traits.py
    grammar: Tensor  # (lexicon,) whether it is a particle, an auxiliary or punctuation

    def select(self, articles: Tensor) -> "SourceTensors":
        return SourceTensors(*(tensor[articles] for tensor in self))


@dataclass(frozen=True)
class Source:
    """It holds only the entries that differ from the vocabulary's, which may have thousands."""

    vocabulary: Vocabulary
    rule: Rule
    own: dict[int, Word]
    entry_by_key: dict[str, int]
    entry_table: Table  # a row for each of `own`
    word_table: Table  # a row for each word of the passage

    @property
    def size(self) -> int:
        return max(SPECIAL + len(self.vocabulary.generated), max(self.own) + 1)

    @property
    def lexicon(self) -> list[Word]:
        return self.words(range(self.size))

    def entries(self, words: Sequence[Word]) -> list[int]:
        own, shared = self.entry_by_key, self.vocabulary.generated_ids
        return [own.get(word.key) or shared.get(word.key, UNKNOWN) for word in words]

    def words(self, entries: Sequence[int]) -> list[Word]:
        own, shared = self.own, self.vocabulary.generated
        return [
            own.get(entry) or (shared[entry - SPECIAL] if entry >= SPECIAL else _SPECIAL_WORDS[0])
            for entry in entries
        ]


def make_source(
    passage: Passage,
    vocabulary: Vocabulary,
    rule: Rule = Rule.CHARACTERS,
    typed: Sequence[Word] = (),
    house: dict[str, HouseWord] | None = None,
) -> Source:
    """`typed` words get entries too, so the model can read them though it cannot write them.

    `house` has other spellings, by key. Otherwise the article's own spelling wins.
    """
    shared, words = vocabulary.generated_ids, passage.words
    by_key: dict[str, Word] = {}
    for word in words:
        by_key.setdefault(word.key, word)
    if vocabulary.language == Language.ENGLISH:  # A capital may only have begun a sentence.
        by_key |= english.usual_spellings(words)
    for word in typed:
        if word.key not in shared:
            by_key.setdefault(word.key, word)
    for key in (house or {}).keys() & shared.keys():
        by_key.setdefault(key, vocabulary.generated[shared[key] - SPECIAL])

    others = (key for key in by_key if key not in shared)
    entry_by_key = {key: entry for entry, key in enumerate(others, SPECIAL + len(shared))}
    entry_by_key |= {key: shared[key] for key in by_key if key in shared}
    own = {entry_by_key[key]: as_written(word, house or {}) for key, word in by_key.items()}
    columns = (
        np.array([[entry_by_key[word.key]] for word in words]),
        spans(passage, rule),
        word_features(passage, vocabulary),
    )
    rows = _rows(list(own.values()), vocabulary, rule)
    return Source(vocabulary, rule, own, entry_by_key, rows, np.hstack(columns, dtype=np.int32))


def stack(sources: Sequence[Source], device: torch.device) -> SourceTensors:
    """The sources have one vocabulary and one rule."""
    shared = _shared_rows(sources[0].vocabulary, sources[0].rule)
    most_words = max(len(source.word_table) for source in sources)
    by_word = np.zeros((len(sources), most_words, sources[0].word_table.shape[1]), np.int64)
    by_entry = np.zeros((len(sources), max(s.size for s in sources), shared.shape[1]), np.int64)
    by_entry[:, : len(shared)] = shared
    for i, source in enumerate(sources):
        by_word[i, : len(source.word_table)] = source.word_table
        by_entry[i, list(source.own)] = source.entry_table
    words, lexicon = (torch.from_numpy(table).to(device) for table in (by_word, by_entry))
    entries = words[..., 0].contiguous()
    word_ids, lengths, halves, depths, bits, grammar = (
        lexicon[..., 2:].permute(2, 0, 1).contiguous()
    )
    return SourceTensors(
        *(entries, words[..., 1:4], words[..., 4:], entries != END, lexicon[..., :2]),
        *(word_ids, lengths, halves, depths, bits, grammar.bool()),
    )


def _shared_rows(vocabulary: Vocabulary, rule: Rule) -> Table:
    if rule not in vocabulary.tables:
        rows = _rows(_SPECIAL_WORDS + vocabulary.generated, vocabulary, rule)
        rows[:SPECIAL, 2] = END, UNKNOWN
        vocabulary.tables[rule] = rows
    return vocabulary.tables[rule]


def _rows(words: Sequence[Word], vocabulary: Vocabulary, rule: Rule) -> Table:
    rows = [
        (*tag_features(word, vocabulary), vocabulary.word_id(word.key), *_measures(word, rule))
        for word in words
    ]
    return np.array(rows, np.int32)


@lru_cache(maxsize=16384)
def _measures(word: Word, rule: Rule) -> tuple[int, ...]:
    length = count(word.text, rule)
    return ceil(length), round(2 * length), depth(word), traits(word), is_grammar(word)
