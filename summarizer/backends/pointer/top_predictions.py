"""What a network expects at each place in a summary, having read the words before it."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import torch

from summarizer.backends.pointer.encoding import pad_summaries
from summarizer.backends.pointer.networks.network import Budgets, Memory, Network, Summaries
from summarizer.backends.pointer.passage import Passage
from summarizer.backends.pointer.segmentation import segment
from summarizer.backends.pointer.source import Source
from summarizer.backends.pointer.teacher_forcing import groups
from summarizer.backends.pointer.vocabulary import UNKNOWN
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.device import batch_size, in_batches
from summarizer.text.form import Form
from summarizer.text.house_words import HouseWord, restore_compounds, spellings, with_house_spelling
from summarizer.text.words import Word, fold

_TOP_K = 3


class TokenPrediction(NamedTuple):
    prob: float
    """The probability of the summary's own word. Zero if the network cannot write it."""
    expected: list[tuple[Word, float]]
    """The likeliest words, with their probabilities. The end is a word without text."""


class SummaryPredictions(NamedTuple):
    row: int
    passage: Passage
    form: Form
    words: list[Word]
    places: list[TokenPrediction]
    """One for each word."""


@torch.no_grad()
def top_predictions(
    network: Network,
    articles: Sequence[Article],
    constraints: Sequence[DraftConstraints],
    texts: Sequence[str],
    house_words: Sequence[HouseWord] = (),
) -> list[SummaryPredictions]:
    """Return the network's likeliest words at each position of each text.

    The network is told each text's own length, and reads it with `house_words`.
    """
    network.eval()

    def predict(batch: Sequence[int]) -> list[SummaryPredictions]:
        found = []
        requests = [articles[row] for row in batch], [constraints[row] for row in batch]
        for form, places, sources, memory, _ in groups(network, *requests):
            house, rows = spellings(house_words, form), [batch[place] for place in places]
            words = [segment(texts[r], s, house) for r, s in zip(rows, sources, strict=True)]
            summaries = pad_summaries(network, sources, [[one] for one in words])
            steps = _steps(network, memory, form, summaries)
            found += [
                SummaryPredictions(row, source.passage, form, own, _places(source, len(own), *rest))
                for row, source, own, *rest in zip(rows, sources, words, *steps, strict=True)
            ]
        return sorted(found, key=lambda predictions: predictions.row)

    size = max(1, batch_size(network.device) // 2)
    return list(in_batches(predict, range(len(articles)), size))


def _steps(network: Network, memory: Memory, form: Form, summaries: Summaries) -> list[list[Any]]:
    """Return the own words' probabilities, and the likeliest words' with their ids.

    Each is by article and then by step, and takes one transfer from a GPU.
    """
    state = network.start(memory, Budgets.exactly(summaries.lengths.sum(-1)))
    steps = []
    for token_ids in summaries.token_ids.unbind(-1):
        (log_probs, _), state = network(memory, form, state)
        state = network.update_state(memory, state, token_ids)
        probs = log_probs[:, 0].exp()
        probs[:, UNKNOWN] = 0
        steps.append((probs.gather(1, token_ids)[:, 0], *probs.topk(_TOP_K)))
    return [torch.stack(parts, dim=1).tolist() for parts in zip(*steps, strict=True)]


def _places(
    source: Source,
    length: int,
    own: list[float],
    top_probs: list[list[float]],
    top_ids: list[list[int]],
) -> list[TokenPrediction]:
    places, size = [], source.size
    for step in range(length):
        pairs = zip(top_ids[step], top_probs[step], strict=True)
        expected = [(source.words([t])[0], p) for t, p in pairs if t < size]
        places.append(TokenPrediction(own[step], expected))
    return places


def missed_shares(
    predictions: Sequence[SummaryPredictions],
    read_with: Sequence[HouseWord],
    own_words: Sequence[HouseWord],
) -> Iterator[float]:
    """Yield the share of each summary's words that were not the first guess, as it is spelt.

    Networks to be compared read with the same house words, and each spells by its own. Otherwise
    one house word would shift the guesses after it, at random.
    """
    for _, _, form, words, places in predictions:
        known, own = spellings(read_with, form), spellings(own_words, form)
        ordinary = [word._replace(text=word.key) if word.key in known else word for word in words]
        spelt = restore_compounds([with_house_spelling(word, own) for word in ordinary], own)
        misses = []
        for word, written, place in zip(words, spelt, places, strict=True):
            guess, _prob = place.expected[0]
            guess = written if guess.key == word.key else guess
            misses.append(fold(guess.text) != fold(word.text))
        yield fmean(misses or [0])
