"""Passages as tensors.

Each article has its own extended vocabulary: the special ids, the generated words, then its other
words. A summary is a sequence of ids in that, whether they were copied or generated.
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

from summarizer.backends.pointer.features import spans, tag_features, word_features
from summarizer.backends.pointer.passage import Passage
from summarizer.backends.pointer.vocabulary import END, N_SPECIAL, UNKNOWN, Vocabulary
from summarizer.text import english
from summarizer.text.counting import Rule, count
from summarizer.text.house_words import HouseWord, with_house_spelling
from summarizer.text.language import Language
from summarizer.text.traits import depth, is_function_word, traits
from summarizer.text.words import Word

Table = NDArray[np.int32]
_SPECIAL_WORDS = [Word("", "", "", "")] * N_SPECIAL


class SourceTensors(NamedTuple):
    """The encoder's input. Shapes are for one article; a batch adds a zero-padded dimension."""

    token_ids: Tensor  # (words,) each word's token in the extended vocabulary
    spans: Tensor  # (words, 3)
    features: Tensor  # (words, features)
    mask: Tensor  # (words,) false in the padding
    tags: Tensor  # (vocabulary, 2) each token's part of speech and inflection, as features
    word_ids: Tensor  # (vocabulary,) its embedding
    lengths: Tensor  # (vocabulary,) its whole cells
    halves: Tensor  # (vocabulary,) its exact length, in half cells
    depth: Tensor  # (vocabulary,) the brackets that it opens, less those that it closes
    traits: Tensor  # (vocabulary,) as in text/traits.py
    grammar: Tensor  # (vocabulary,) whether it is a particle, an auxiliary or punctuation

    def select(self, articles: Tensor) -> "SourceTensors":
        return SourceTensors(*(tensor[articles] for tensor in self))


@dataclass(frozen=True)
class Source:
    """One passage, with the tokens of its extended vocabulary that differ from the shared ones."""

    passage: Passage
    vocabulary: Vocabulary
    rule: Rule
    own: dict[int, Word]
    id_by_key: dict[str, int]
    token_table: Table  # a row for each of `own`
    word_table: Table  # a row for each word of the passage

    @property
    def size(self) -> int:
        return max(N_SPECIAL + len(self.vocabulary.generated), max(self.own) + 1)

    @property
    def extended_vocabulary(self) -> list[Word]:
        return self.words(range(self.size))

    def token_ids(self, words: Sequence[Word]) -> list[int]:
        own, shared = self.id_by_key, self.vocabulary.generated_ids
        return [own.get(word.key) or shared.get(word.key, UNKNOWN) for word in words]

    def words(self, token_ids: Sequence[int]) -> list[Word]:
        own, shared = self.own, self.vocabulary.generated
        return [
            own.get(token_id)
            or (shared[token_id - N_SPECIAL] if token_id >= N_SPECIAL else _SPECIAL_WORDS[0])
            for token_id in token_ids
        ]


def make_source(
    passage: Passage,
    vocabulary: Vocabulary,
    rule: Rule = Rule.CHARACTERS,
    typed: Sequence[Word] = (),
    house: dict[str, HouseWord] | None = None,
) -> Source:
    """Build a passage's source. `typed` words get ids too, which the model can read but not write.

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
        by_key.setdefault(key, vocabulary.generated[shared[key] - N_SPECIAL])

    others = (key for key in by_key if key not in shared)
    id_by_key = {key: token_id for token_id, key in enumerate(others, N_SPECIAL + len(shared))}
    id_by_key |= {key: shared[key] for key in by_key if key in shared}
    own = {id_by_key[key]: with_house_spelling(word, house or {}) for key, word in by_key.items()}
    columns = (
        np.array([[id_by_key[word.key]] for word in words]),
        spans(passage, rule),
        word_features(passage, vocabulary),
    )
    rows = _rows(list(own.values()), vocabulary, rule)
    word_table = np.hstack(columns, dtype=np.int32)
    return Source(passage, vocabulary, rule, own, id_by_key, rows, word_table)


def stack(sources: Sequence[Source], device: torch.device) -> SourceTensors:
    """Pad the sources into a batch. They must share one vocabulary and one rule."""
    shared = _shared_rows(sources[0].vocabulary, sources[0].rule)
    max_words = max(len(source.word_table) for source in sources)
    by_word = np.zeros((len(sources), max_words, sources[0].word_table.shape[1]), np.int64)
    by_token = np.zeros((len(sources), max(s.size for s in sources), shared.shape[1]), np.int64)
    by_token[:, : len(shared)] = shared
    for i, source in enumerate(sources):
        by_word[i, : len(source.word_table)] = source.word_table
        by_token[i, list(source.own)] = source.token_table
    words = torch.from_numpy(by_word).to(device)
    extended_vocabulary = torch.from_numpy(by_token).to(device)
    token_ids = words[..., 0].contiguous()
    word_ids, lengths, halves, depths, bits, grammar = (
        extended_vocabulary[..., 2:].permute(2, 0, 1).contiguous()
    )
    return SourceTensors(
        token_ids=token_ids,
        spans=words[..., 1:4],
        features=words[..., 4:],
        mask=token_ids != END,
        tags=extended_vocabulary[..., :2],
        word_ids=word_ids,
        lengths=lengths,
        halves=halves,
        depth=depths,
        traits=bits,
        grammar=grammar.bool(),
    )


def _shared_rows(vocabulary: Vocabulary, rule: Rule) -> Table:
    if rule not in vocabulary.tables:
        rows = _rows(_SPECIAL_WORDS + vocabulary.generated, vocabulary, rule)
        rows[:N_SPECIAL, 2] = END, UNKNOWN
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
    return ceil(length), round(2 * length), depth(word), traits(word), is_function_word(word)
