"""Training examples, tokenised once and served in a seeded order."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from summarizer.corpus import Example
from summarizer.models.features import lengths
from summarizer.models.house_words import HouseWord, as_read, spellings
from summarizer.models.passage import Passage, read_passage
from summarizer.models.source import Source, make_source
from summarizer.models.vocabulary import END, Vocabulary
from summarizer.text.form import Form
from summarizer.text.words import Word, split


class Target(NamedTuple):
    words: list[Word]
    form: Form


class Tokenised(NamedTuple):
    passage: Passage
    targets: list[Target]


class Item(NamedTuple):
    source: Source
    targets: list[Target]


@dataclass(frozen=True)
class Summaries:
    """Tensors are (articles, summaries, steps). Each summary is followed by END."""

    entries: Tensor
    lengths: Tensor
    mask: Tensor


def tokenise(example: Example, source_words: int) -> Tokenised:
    targets = [Target(split(reference.text), reference.form) for reference in example.references]
    return Tokenised(read_passage(example.article, source_words), targets)


def in_house_words(example: Tokenised, house_words: Sequence[HouseWord]) -> Tokenised:
    targets = [
        Target(as_read(words, example.passage.words, spellings(house_words, form)), form)
        for words, form in example.targets
    ]
    return example._replace(targets=targets)


def item_of(example: Tokenised, vocabulary: Vocabulary) -> Item:
    return Item(make_source(example.passage, vocabulary), example.targets)


def pairs_in(examples: Sequence[Tokenised]) -> Iterator[tuple[Passage, list[list[Word]]]]:
    return ((passage, [target.words for target in targets]) for passage, targets in examples)


def longest_in(examples: Sequence[Tokenised]) -> int:
    return max(sum(lengths(target.words)) for _, targets in examples for target in targets)


class Dataset:
    def __init__(self, examples: Sequence[Tokenised], vocabulary: Vocabulary) -> None:
        self.items = [item_of(example, vocabulary) for example in examples]
        self._body_only = [
            Item(make_source(Passage([], passage.body), vocabulary), targets)
            if passage.headline and passage.body
            else item
            for (passage, targets), item in zip(examples, self.items, strict=True)
        ]

    def shuffled(self, size: int, *, body_only: float, seed: str) -> list[list[Item]]:
        """One epoch. A share of articles lose their headline, as pasted ones often do."""
        chance = random.Random(seed)
        items = [
            bare if chance.random() < body_only else whole
            for whole, bare in zip(self.items, self._body_only, strict=True)
        ]
        chance.shuffle(items)
        return [items[start : start + size] for start in range(0, len(items), size)]


def by_form(items: Sequence[Item]) -> Iterator[tuple[Form, list[int], list[list[Word]]]]:
    """For each form, its references and the index of each one's article.

    Headlines and sentences run apart, on one encoding, so that neither is padded to the other.
    """
    for form in Form:
        found = [
            (i, t.words) for i, item in enumerate(items) for t in item.targets if t.form == form
        ]
        if found:
            yield form, [i for i, _ in found], [words for _, words in found]


def pad_summaries(
    sources: Sequence[Source], summaries: Sequence[Sequence[list[Word]]], device: torch.device
) -> Summaries:
    """`summaries` has the same number of summaries for each source."""

    def padded(rows: list[list[int]]) -> Tensor:
        flat = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        return flat.view(len(sources), -1, flat.size(1)).to(device)

    pairs = [(s, words) for s, group in zip(sources, summaries, strict=True) for words in group]
    return Summaries(
        entries=padded([[*source.entries(words), END] for source, words in pairs]),
        lengths=padded([[*lengths(words), 0] for _, words in pairs]),
        mask=padded([[1] * (len(words) + 1) for _, words in pairs]).bool(),
    )
