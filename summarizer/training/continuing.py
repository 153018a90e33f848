"""What training from a parent does before its steps, and after them."""

from collections.abc import Sequence
from dataclasses import replace

from summarizer.corpus import Example
from summarizer.evaluation.bootstrap import paired_bootstrap
from summarizer.evaluation.gate import LEAST_ARTICLES
from summarizer.models.growth import grown
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.vocabulary import build_vocabulary
from summarizer.text.language import Language
from summarizer.training.batches import Tokenised, in_house_words, item_of, longest_in, pairs_in
from summarizer.training.forecasts import forecasts, missed_words
from summarizer.training.replacements import find_house_words
from summarizer.training.settings import Settings


def continued(
    parent: PointerGenerator, examples: Sequence[Tokenised], settings: Settings
) -> PointerGenerator:
    """The parent with the examples' new words, and their house words."""
    old = parent.vocabulary
    house_words = []
    if old.language == Language.JAPANESE:
        house_words = find_house_words(
            [example.passage for example in examples],
            forecasts(parent, [item_of(example, old) for example in examples]),
            old.house_words,
        )
    new = build_vocabulary(
        pairs_in([in_house_words(example, house_words) for example in examples]),
        least_seen=settings.least_seen,
        most_generated=settings.most_generated,
        besides=old.generated,
    )
    vocabulary = replace(old.extended(new), house_words=house_words)
    return grown(parent, vocabulary, longest_in(examples))


def respelt_parent(
    parent: PointerGenerator, trained: PointerGenerator, held_out: Sequence[Example]
) -> PointerGenerator | None:
    """The parent with the new house words, if that is all that the training clearly gained.

    They alone can carry a model through the gate, and must not take unproven weights along.
    """
    house_words = trained.vocabulary.house_words
    if house_words == parent.vocabulary.house_words or len(held_out) < LEAST_ARTICLES:
        return None
    vocabulary = replace(parent.vocabulary, house_words=house_words)
    respelt = grown(parent, vocabulary, parent.architecture.longest)
    pairs = zip(*(missed_words(m, held_out, house_words) for m in (respelt, trained)), strict=True)
    gain = paired_bootstrap(list(pairs), range(len(held_out)))
    return None if gain.high < 0 else respelt
