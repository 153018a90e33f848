"""The network that a training starts from: a new one, or its parent with room for new words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from summarizer.backends.pointer.backend import PointerBackend
from summarizer.backends.pointer.features import lengths
from summarizer.backends.pointer.house_word_mining import find_house_words
from summarizer.backends.pointer.networks.architecture import Kind
from summarizer.backends.pointer.networks.kinds import build
from summarizer.backends.pointer.networks.resizing import resize_embeddings
from summarizer.backends.pointer.passage import Passage, read_passage
from summarizer.backends.pointer.top_predictions import top_predictions
from summarizer.backends.pointer.vocabulary import Vocabulary, build_vocabulary, whole_vocabulary
from summarizer.corpus import Example
from summarizer.device import best_device
from summarizer.evaluation.bootstrap import paired_bootstrap
from summarizer.evaluation.gate import MIN_ARTICLES
from summarizer.text.house_words import HouseWord, spellings, to_ordinary_keys
from summarizer.text.language import Language
from summarizer.text.words import Word
from summarizer.training.batches import requests_of
from summarizer.training.settings import Settings


def new_backend(examples: Sequence[Example], settings: Settings) -> PointerBackend:
    pairs = list(_tokenised(examples, settings))
    summaries = [words for _, own in pairs for words in own]
    architecture = replace(settings.architecture, longest=_max_summary_length(pairs))
    make_vocabulary = build_vocabulary if architecture.kind == Kind.TANZAKU else whole_vocabulary
    vocabulary = make_vocabulary(
        pairs,
        min_count=settings.least_seen,
        max_generated=settings.most_generated,
        language=settings.language,
    )
    if architecture.kind == Kind.LC:
        sizes = [size for words in summaries for size in lengths(words)]
        architecture = replace(architecture, word_length=round(sum(sizes) / len(sizes), 2))
    forms = {reference.form for example in examples for reference in example.references}
    if settings.language == Language.ENGLISH and len(forms) == 1:
        architecture = replace(architecture, only_form=forms.pop().value)
    torch.manual_seed(settings.seed)
    return PointerBackend(build(architecture, vocabulary).to(best_device()))


def continue_backend(
    parent: PointerBackend, examples: Sequence[Example], settings: Settings
) -> PointerBackend:
    """Return the parent with the examples' new words, and their house words."""
    old = parent.network.vocabulary
    house_words = []
    if old.language == Language.JAPANESE:
        predictions = top_predictions(parent.network, *requests_of(parent, examples))
        house_words = find_house_words(predictions, old.house_words)
    vocabulary = extended_vocabulary(replace(old, house_words=house_words), examples, settings)
    longest = _max_summary_length(list(_tokenised(examples, settings, house_words)))
    return PointerBackend(resize_embeddings(parent.network, vocabulary, longest), parent.decoding)


def extended_vocabulary(
    old: Vocabulary, examples: Sequence[Example], settings: Settings
) -> Vocabulary:
    new = build_vocabulary(
        _tokenised(examples, settings, old.house_words),
        min_count=settings.least_seen,
        max_generated=settings.most_generated,
        already_generated=old.generated,
    )
    return old.extended(new)


def parent_with_house_words(
    parent: PointerBackend, trained: PointerBackend, held_out: Sequence[Example]
) -> PointerBackend | None:
    """Return the parent with the new house words, if that is all that the training clearly gained.

    They alone can carry a model through the gate, and must not take unproven weights along.
    """
    house_words = trained.house_words
    if house_words == parent.house_words or len(held_out) < MIN_ARTICLES:
        return None
    vocabulary = replace(parent.network.vocabulary, house_words=house_words)
    respelt = PointerBackend(resize_embeddings(parent.network, vocabulary), parent.decoding)
    requests = requests_of(parent, held_out)
    before, after = (backend.missed(*requests, house_words) for backend in (respelt, trained))
    gain = paired_bootstrap(list(zip(before, after, strict=True)), requests.articles)
    return None if gain.high < 0 else respelt


def _tokenised(
    examples: Sequence[Example], settings: Settings, house_words: Sequence[HouseWord] = ()
) -> Iterator[tuple[Passage, list[list[Word]]]]:
    """Yield each example's passage, and the words of its summaries.

    A checkpoint holds no vocabulary, so the same examples must always give the same words.
    """
    language = settings.language
    for example in examples:
        passage = read_passage(example.article, settings.architecture.source_words, language)
        summaries = []
        for text, form, _ in example.references:
            words = language.words(text)
            if house_words:
                words = to_ordinary_keys(words, passage.words, spellings(house_words, form))
            summaries.append(words)
        yield passage, summaries


def _max_summary_length(pairs: Sequence[tuple[Passage, list[list[Word]]]]) -> int:
    return max(sum(lengths(words)) for _, summaries in pairs for words in summaries)
