"""From articles and texts to what a network reads."""

from collections.abc import Sequence
from functools import lru_cache

import torch

from summarizer.backends.base import Budget
from summarizer.backends.pointer.networks.network import Budgets, Memory, Network, Summaries
from summarizer.backends.pointer.passage import CACHED_PASSAGES, Passage, passage_with
from summarizer.backends.pointer.source import Source, make_source, stack
from summarizer.backends.pointer.vocabulary import END
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.cleaning import MAX_CLEANED_CHARACTERS, clean_article
from summarizer.text.counting import Rule
from summarizer.text.form import Form
from summarizer.text.house_words import HouseWord, spellings
from summarizer.text.language import Language
from summarizer.text.politeness import to_plain_style
from summarizer.text.words import Word, fold

_MAX_KEPT_SOURCES = 4096
"""About 25 kB each."""


def house_words_for(network: Network, constraints: DraftConstraints) -> dict[str, HouseWord]:
    """Return the house words that apply, by key. An editor's own words are never respelt."""
    if constraints.shorten:
        return {}
    house = spellings(network.vocabulary.house_words, constraints.form)
    given = fold(constraints.given)
    return {key: word for key, word in house.items() if key not in given}


def passage_for(network: Network, article: Article, constraints: DraftConstraints) -> Passage:
    """Return the passage that the network reads for this request.

    A polite ending stays if the network has learnt to write such, or the editor has.
    """
    vocabulary = network.vocabulary
    article = _model_input(article, vocabulary.language, vocabulary.is_polite, constraints.given)
    article = constraints.styled_article(article)
    if text := constraints.shorten:
        is_headline = constraints.form == Form.HEADLINE
        article = Article(text, article.body) if is_headline else Article("", text)
    house = house_words_for(network, constraints).values()
    ordinary = {word.spelling: word.key for word in house if word.key in article.text}
    needed = tuple(ordinary.get(word, word) for word in constraints.missing(constraints.prefix))
    return passage_with(article, needed, network.architecture.source_words, vocabulary.language)


@lru_cache(maxsize=CACHED_PASSAGES)
def _model_input(article: Article, language: Language, is_polite: bool, given: str) -> Article:
    title, body = clean_article(article, language)
    if is_polite or language != Language.JAPANESE:
        return Article(title, body)
    return Article(
        to_plain_style(title, given),
        to_plain_style(body[:MAX_CLEANED_CHARACTERS], given) + body[MAX_CLEANED_CHARACTERS:],
    )


class SourceCache:
    """Keeps the first articles' passages and sources, since training reads them in every epoch."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._passages: dict[Article, Passage] = {}
        self._sources: dict[object, Source] = {}

    def passage(self, article: Article, constraints: DraftConstraints) -> Passage:
        if constraints.is_guided:
            return passage_for(self._network, article, constraints)
        found = self._passages.get(article) or passage_for(self._network, article, constraints)
        if len(self._passages) < _MAX_KEPT_SOURCES:
            self._passages[article] = found
        return found

    def source(self, passage: Passage, rule: Rule, house: dict[str, HouseWord]) -> Source:
        key = tuple(passage.headline), tuple(passage.body), rule, tuple(house.values())
        vocabulary = self._network.vocabulary
        found = self._sources.get(key) or make_source(passage, vocabulary, rule, house=house)
        if len(self._sources) < _MAX_KEPT_SOURCES:
            self._sources[key] = found
        return found


class EncodedPassages:
    """Encodes each distinct passage once, however many slots it is drafted for."""

    def __init__(
        self,
        network: Network,
        passages: Sequence[Passage],
        prefix: str = "",
        cache: SourceCache | None = None,
    ) -> None:
        self._cache = None if prefix else cache
        self._network, self._typed = network, network.vocabulary.language.words(prefix)
        self._passages = list({id(passage): passage for passage in passages}.values())
        indices = {id(passage): index for index, passage in enumerate(self._passages)}
        self._passage_index = [indices[id(passage)] for passage in passages]
        self._source_key: object = None
        self._sources: list[Source] = []
        self._memory: Memory | None = None

    def select(
        self, rows: Sequence[int], constraints: DraftConstraints
    ) -> tuple[list[Source], Memory]:
        """Return the sources and the encoder's output for these rows.

        Rules and house words change only lengths, which the encoder does not see.
        """
        network, house = self._network, house_words_for(self._network, constraints)
        if self._memory is None or self._source_key != (constraints.rule, house):
            self._source_key = constraints.rule, house
            self._sources = [
                self._cache.source(passage, constraints.rule, house)
                if self._cache
                else make_source(passage, network.vocabulary, constraints.rule, self._typed, house)
                for passage in self._passages
            ]
            tensors = stack(self._sources, network.device)
            self._memory = (self._memory or network.encode(tensors))._replace(source=tensors)
        indices, memory = [self._passage_index[row] for row in rows], self._memory
        if indices != list(range(len(self._passages))):
            memory = memory.select(torch.tensor(indices, device=network.device))
        return [self._sources[index] for index in indices], memory


def budget_tensors(network: Network, budgets: Sequence[Sequence[Budget]]) -> Budgets:
    rows = [[(network.budget_for(size), is_limit) for size, is_limit in row] for row in budgets]
    lengths, is_limit = torch.tensor(rows, device=network.device).unbind(-1)
    return Budgets(lengths, is_limit.bool())


def training_budgets(network: Network, constraints: Sequence[DraftConstraints]) -> Budgets:
    """Return a budget for each article: its exact length if it has one, or else its limit."""
    leading_space = 0 if network.counts_words else network.vocabulary.language.leading_space
    rows = [
        [(network.budget_for(int(one.limit)), network.architecture.knows_limits)]
        if one.exact_length is None
        else [(one.exact_length + leading_space, False)]
        for one in constraints
    ]
    lengths, is_limit = torch.tensor(rows, device=network.device).unbind(-1)
    return Budgets(lengths, is_limit.bool())


def pad_summaries(
    network: Network, sources: Sequence[Source], summaries: Sequence[Sequence[list[Word]]]
) -> Summaries:
    """Pad the summaries into tensors. Every source must have the same number of them."""
    pairs = [(s, words) for s, group in zip(sources, summaries, strict=True) for words in group]
    steps = 1 + max(len(words) for _, words in pairs)

    tables = (
        [source.token_ids(words) for source, words in pairs],
        [network.lengths(words) for _, words in pairs],
        [[1] * (len(words) + 1) for _, words in pairs],
    )
    padded = [[row + [END] * (steps - len(row)) for row in table] for table in tables]
    together = torch.tensor(padded, device=network.device)  # One transfer.
    token_ids, lengths, mask = together.view(len(tables), len(sources), -1, steps)
    return Summaries(token_ids, lengths, mask.bool())
