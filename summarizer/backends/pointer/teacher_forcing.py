"""Running a network along given texts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from summarizer.backends.pointer.encoding import (
    EncodedPassages,
    SourceCache,
    house_words_for,
    pad_summaries,
    training_budgets,
)
from summarizer.backends.pointer.networks.network import Budgets, Memory, Network, TokenScores
from summarizer.backends.pointer.passage import Passage
from summarizer.backends.pointer.segmentation import segment
from summarizer.backends.pointer.source import Source
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.form import Form

_LENGTH_BUCKET = 64
"""In characters. Long summaries run apart from short ones, which spares padding."""


class RequestBatch(NamedTuple):
    """Requests that run together. Each list has a member for each of them."""

    form: Form
    rows: list[int]
    sources: list[Source]
    memory: Memory
    budgets: Budgets


def groups(
    network: Network,
    articles: Sequence[Article],
    constraints: Sequence[DraftConstraints],
    cache: SourceCache | None = None,
) -> Iterator[RequestBatch]:
    cache = cache or SourceCache(network)
    passages = [cache.passage(*pair) for pair in zip(articles, constraints, strict=True)]
    blank = Passage([], network.vocabulary.language.words("."))  # For an article of markup alone.
    encoded = EncodedPassages(
        network, [one if one.words else blank for one in passages], cache=cache
    )
    buckets = defaultdict(list)
    for row, own in enumerate(constraints):
        buckets[own.form, own.rule, own.limit // _LENGTH_BUCKET].append(row)
    for (form, _, _), rows in sorted(buckets.items()):
        sources, memory = encoded.select(rows, constraints[rows[0]])
        budgets = training_budgets(network, [constraints[row] for row in rows])
        yield RequestBatch(form, rows, sources, memory, budgets)


def token_scores(
    network: Network,
    articles: Sequence[Article],
    constraints: Sequence[DraftConstraints],
    texts: Sequence[Sequence[str]],
    cache: SourceCache | None = None,
) -> Iterator[tuple[list[int], TokenScores, torch.Tensor]]:
    """Yield the rows of each group, their scores, and a mask that is false in the padding."""
    for form, rows, sources, memory, budgets in groups(network, articles, constraints, cache):
        house = house_words_for(network, constraints[rows[0]])
        words = [
            [segment(text, source, house) for text in texts[row]]
            for row, source in zip(rows, sources, strict=True)
        ]
        summaries = pad_summaries(network, sources, words)
        scores = network.score(memory, form, summaries, budgets.repeated(len(words[0])))
        yield rows, scores, summaries.mask
