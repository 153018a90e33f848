"""What a model expects at each place in a summary, having read the words before it."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import torch

from summarizer.corpus import Example
from summarizer.models.house_words import HouseWord, as_written, sparing_compounds, spellings
from summarizer.models.network import Budgets
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.vocabulary import UNKNOWN
from summarizer.text.form import Form
from summarizer.text.words import Word, fold
from summarizer.training.batches import (
    Item,
    groups,
    in_house_words,
    item_of,
    tokenise,
)

_BATCH = 8
_LIKELIEST = 3


class Place(NamedTuple):
    chance: float
    """Of the word that is there. Zero if the model cannot write it."""
    expected: list[tuple[Word, float]]
    """The likeliest words, with their chances. The end is a word without text."""


class Forecast(NamedTuple):
    item: int
    form: Form
    words: list[Word]
    places: list[Place]
    """One for each word."""


@torch.no_grad()
def forecasts(model: PointerGenerator, items: Sequence[Item]) -> Iterator[Forecast]:
    model.eval()
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        for form, articles, sources, targets, memory, padded in groups(model, batch):
            budgets = Budgets.exactly(padded.lengths.sum(-1))
            # (summaries, steps, lexicon)
            chances = model.predictions(memory, form, padded, budgets).log_probs.exp()
            chances[..., UNKNOWN] = 0
            own = chances.gather(2, padded.entries.transpose(1, 2))[..., 0].tolist()
            best, entries = (part.tolist() for part in chances.topk(_LIKELIEST))
            for row, (source, target) in enumerate(zip(sources, targets, strict=True)):
                words, lexicon = target.words, source.lexicon
                places = [
                    Place(
                        own[row][step],
                        [
                            (lexicon[entry], chance)
                            for entry, chance in zip(
                                entries[row][step], best[row][step], strict=True
                            )
                            if entry < len(lexicon)
                        ],
                    )
                    for step in range(len(words))
                ]
                yield Forecast(start + articles[row], form, words, places)


def missed_words(
    model: PointerGenerator, examples: Sequence[Example], reading: Sequence[HouseWord]
) -> list[float]:
    """For each example, the share of a summary's words that were not the model's first guess.

    Models to be compared read the summaries with the same house words, and each spells by its own.
    Otherwise one house word would shift the guesses after it, at random.
    """
    vocabulary, most = model.vocabulary, model.architecture.source_words
    read = (
        in_house_words(tokenise(example, most, vocabulary.language), reading)
        for example in examples
    )
    shares: list[list[float]] = [[] for _ in examples]
    for forecast in forecasts(model, [item_of(example, vocabulary) for example in read]):
        known, own = (spellings(h, forecast.form) for h in (reading, vocabulary.house_words))
        ordinary = [w._replace(text=w.key) if w.key in known else w for w in forecast.words]
        spelt = sparing_compounds([as_written(word, own) for word in ordinary], own)
        misses = []
        for word, written, place in zip(forecast.words, spelt, forecast.places, strict=True):
            guess = place.expected[0][0]
            guess = written if guess.key == word.key else as_written(guess, own)
            misses.append(fold(guess.text) != fold(word.text))
        shares[forecast.item].append(fmean(misses))
    return [fmean(found) for found in shares]
