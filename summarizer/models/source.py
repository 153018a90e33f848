"""Passages as tensors.

Each article has its own lexicon: the special ids, the generated words, then its other words.
A summary is a sequence of entries in that lexicon, whether they were copied or generated.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from summarizer.models.features import lengths, spans, tag_features, word_features
from summarizer.models.house_words import HouseWord, as_written
from summarizer.models.passage import Passage
from summarizer.models.vocabulary import END, SPECIAL, UNKNOWN, Vocabulary, is_grammar
from summarizer.text.counting import Rule
from summarizer.text.words import Word

_SPECIAL_WORDS = [Word("", "", "", "")] * SPECIAL


class SourceTensors(NamedTuple):
    """Shapes are for one article. A batch has articles as a first dimension, padded with zeros."""

    entries: Tensor  # (words,) each word's entry in the lexicon
    features: Tensor  # (words, features)
    spans: Tensor  # (words, 3)
    word_ids: Tensor  # (lexicon,) each entry's embedding
    tags: Tensor  # (lexicon, 2) each entry's part of speech and inflection, as features
    lengths: Tensor  # (lexicon,) each entry's characters
    grammar: Tensor  # (lexicon,) whether it is a particle, an auxiliary or punctuation

    @property
    def mask(self) -> Tensor:
        return self.entries != END

    def select(self, articles: Tensor) -> "SourceTensors":
        return SourceTensors(*(tensor[articles] for tensor in self))


@dataclass(frozen=True)
class Source:
    lexicon: list[Word]
    entry_by_key: dict[str, int]
    tensors: SourceTensors

    def entries(self, words: list[Word]) -> list[int]:
        return [self.entry_by_key.get(word.key, UNKNOWN) for word in words]

    def words(self, entries: Sequence[int]) -> list[Word]:
        return [self.lexicon[entry] for entry in entries]


def make_source(
    passage: Passage,
    vocabulary: Vocabulary,
    rule: Rule = Rule.CHARACTERS,
    typed: Sequence[Word] = (),
    house: dict[str, HouseWord] | None = None,
) -> Source:
    """`typed` words get entries too, so the model can read them though it cannot write them.

    `house` has other spellings, by key.
    """
    first = {word.key: word for word in reversed(passage.words)}
    by_key = {word.key: word for word in vocabulary.generated}
    for word in passage.words:  # The article's own spelling wins.
        by_key[word.key] = first[word.key]
    for word in typed:
        by_key.setdefault(word.key, word)
    entry_by_key = {key: entry for entry, key in enumerate(by_key, SPECIAL)}
    lexicon = _SPECIAL_WORDS + [as_written(word, house or {}) for word in by_key.values()]
    tensors = SourceTensors(
        entries=torch.tensor([entry_by_key[word.key] for word in passage.words]),
        features=torch.tensor(word_features(passage, vocabulary)),
        spans=torch.tensor(spans(passage, rule)),
        word_ids=torch.tensor([END, UNKNOWN, *map(vocabulary.word_id, by_key)]),
        tags=torch.tensor([tag_features(word, vocabulary) for word in lexicon]),
        lengths=torch.tensor(lengths(lexicon, rule)),
        grammar=torch.tensor([is_grammar(word) for word in lexicon]),
    )
    return Source(lexicon, entry_by_key, tensors)


def stack(sources: Sequence[Source], device: torch.device) -> SourceTensors:
    columns = zip(*(source.tensors for source in sources), strict=True)
    return SourceTensors(
        *(pad_sequence(list(column), batch_first=True).to(device) for column in columns)
    )
