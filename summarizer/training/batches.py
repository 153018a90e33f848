"""Training examples, tokenised once and served in a seeded order."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from summarizer.corpus import Example
from summarizer.models.features import lengths
from summarizer.models.house_words import HouseWord, as_read, spellings
from summarizer.models.network import Budgets, Memory, Network, Summaries
from summarizer.models.passage import Passage, read_passage
from summarizer.models.source import Source, make_source, stack
from summarizer.models.vocabulary import END, Vocabulary
from summarizer.text.form import Form
from summarizer.text.language import Language
from summarizer.text.words import Word

_MEAN_SLACK = 2.5


class Target(NamedTuple):
    words: list[Word]
    form: Form
    limit: int | None = None


class Tokenised(NamedTuple):
    passage: Passage
    targets: list[Target]


class Item(NamedTuple):
    source: Source
    targets: list[Target]


class Group(NamedTuple):
    """The references of one form in a batch. Each list has a member for each reference."""

    form: Form
    articles: list[int]
    sources: list[Source]
    targets: list[Target]
    memory: Memory
    summaries: Summaries


def tokenise(
    example: Example, source_words: int, language: Language = Language.JAPANESE
) -> Tokenised:
    targets = [Target(language.words(r.text), r.form, r.limit) for r in example.references]
    return Tokenised(read_passage(example.article, source_words, language), targets)


def in_house_words(example: Tokenised, house_words: Sequence[HouseWord]) -> Tokenised:
    if not house_words:
        return example
    article = example.passage.words
    targets = [
        target._replace(words=as_read(target.words, article, spellings(house_words, target.form)))
        for target in example.targets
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
        self._passages = [example.passage for example in examples]

    @cached_property
    def without_headlines(self) -> list[Item]:
        return [
            item._replace(source=make_source(Passage([], body), item.source.vocabulary))
            if headline and body
            else item
            for (headline, body), item in zip(self._passages, self.items, strict=True)
        ]

    def shuffled(self, size: int, *, body_only: float, seed: str) -> list[list[Item]]:
        """One epoch. A share of articles lose their headline, as pasted ones often do."""
        chance = random.Random(seed)
        items = [
            self.without_headlines[i] if chance.random() < body_only else item
            for i, item in enumerate(self.items)
        ]
        chance.shuffle(items)
        return [items[start : start + size] for start in range(0, len(items), size)]


def groups(model: Network, items: Sequence[Item]) -> Iterator[Group]:
    """Headlines and sentences run apart, on one encoding, so neither is padded to the other."""
    memory = model.encode(stack([item.source for item in items], model.device))
    for form in Form:
        found = [(i, t) for i, item in enumerate(items) for t in item.targets if t.form == form]
        if found:
            articles, targets = [i for i, _ in found], [target for _, target in found]
            sources, own = [items[i].source for i in articles], memory
            if articles != list(range(len(items))):
                own = memory.select(torch.tensor(articles, device=model.device))
            summaries = pad_summaries(model, sources, [[target.words] for target in targets])
            yield Group(form, articles, sources, targets, own, summaries)


def budgets_of(model: Network, group: Group, share_of_limits: float) -> Budgets:
    """Each reference's length or, for a random share, its limit. One is made up if it has none."""
    exact = group.summaries.lengths.sum(-1)
    if not model.architecture.knows_limits:
        return Budgets.exactly(exact)
    lead = model.vocabulary.language.lead
    limits = exact.new_tensor([[(target.limit or -1) + lead] for target in group.targets])
    slack = torch.empty(exact.shape).exponential_(1 / _MEAN_SLACK).to(exact)
    limits = torch.where(limits >= exact, limits, exact + slack * (1 + 2 * lead))
    is_limit = (torch.rand(exact.shape) < share_of_limits).to(model.device)
    return Budgets(torch.where(is_limit, limits, exact), is_limit)


def pad_summaries(
    model: Network, sources: Sequence[Source], summaries: Sequence[Sequence[list[Word]]]
) -> Summaries:
    """`summaries` has the same number of summaries for each source."""
    pairs = [(s, words) for s, group in zip(sources, summaries, strict=True) for words in group]
    steps = 1 + max(len(words) for _, words in pairs)

    def padded(rows: list[list[int]]) -> Tensor:
        flat = torch.tensor([row + [END] * (steps - len(row)) for row in rows], device=model.device)
        return flat.view(len(sources), -1, steps)

    return Summaries(
        entries=padded([source.entries(words) for source, words in pairs]),
        lengths=padded([model.lengths(words) for _, words in pairs]),
        mask=padded([[1] * (len(words) + 1) for _, words in pairs]).bool(),
    )
