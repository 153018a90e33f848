"""From articles to drafts."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import torch

from summarizer.corpus import Article
from summarizer.decoding.brief import Brief
from summarizer.decoding.budgets import Budget, budgets_between, budgets_for, material
from summarizer.decoding.choice import Candidate, rank, without_guesswork
from summarizer.decoding.guide import passage_with
from summarizer.decoding.search import Search, house_words_for
from summarizer.decoding.tidying import tidied
from summarizer.device import best_device
from summarizer.models.folder import ModelFiles
from summarizer.models.layers import pack
from summarizer.models.network import Network
from summarizer.models.passage import Passage
from summarizer.models.storage import from_files
from summarizer.text.form import Form
from summarizer.text.language import join

_BATCH = 32
PAPERS_WIDTH, _WIDE = 5, 20


class _Beams(NamedTuple):
    shortfalls: tuple[int, ...]
    """How far below the limit their budgets lie."""
    width: int = 5
    limits: int = 0
    """The first so many are told "at most"."""


_TOLD_LIMITS = {Form.HEADLINE: _Beams((0,), 10, 1), Form.SENTENCES: _Beams((0,), 8, 1)}
_TOLD_LENGTHS = {
    Form.HEADLINE: _Beams((0, 1, 2, 3, 4, 5, 6, 7, 8)),
    Form.SENTENCES: _Beams((0, 1, 2, 3, 4, 5, 6, 8, 10)),
}
_GUIDED = {Form.HEADLINE: _Beams((0, 1, 2, 4)), Form.SENTENCES: _Beams((1, 8))}
"""Fewer, because an editor is waiting."""


class Outcome(NamedTuple):
    """A text and the candidate that it is, or the reason why there is none."""

    text: str | None
    budget: int | None = None
    error: str = ""
    candidate: Candidate | None = None

    @classmethod
    def of(cls, candidate: Candidate) -> "Outcome":
        return cls(
            candidate.text, candidate.budget.characters, "", candidate._replace(score=0, totals=())
        )


class Drafter:
    def __init__(self, model: Network) -> None:
        self.model = model.eval()
        self.device, self.language = model.device, model.vocabulary.language

    @classmethod
    def load(cls, files: ModelFiles) -> Self:
        model = from_files(files, best_device())
        pack(model)
        return cls(model)

    def draft(
        self,
        articles: Sequence[Article],
        limit: int,
        *,
        form: Form | None = None,
        free: bool = False,
        **details: Any,
    ) -> Iterator[Outcome]:
        """One outcome for each article, in order. `details` are the other fields of a `Brief`."""
        brief = Brief(limit, form or Form.for_limit(limit, self.language), **details)
        return (outcome for [outcome] in self.draft_each(articles, [brief], free=free))

    def draft_each(
        self, articles: Sequence[Article], briefs: Sequence[Brief], *, free: bool = False
    ) -> Iterator[tuple[Outcome, ...]]:
        """For each article, an outcome for each brief. The article is read only once.

        `free` is the paper's decoding: one beam told the limit, with nothing to hold it there.
        """
        is_guided = any(brief.prefix or brief.keep for brief in briefs)
        if is_guided and len(briefs) > 1:
            raise ValueError("A brief with a prefix or words to keep must be the only one.")
        size, done = 1 if is_guided else _BATCH, 0
        while batch := articles[done : done + size]:
            try:
                outcomes = self._draft(batch, briefs, free=free)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                size = len(batch) // 2
                continue
            done += len(batch)
            yield from outcomes

    def tidied(self, article: Article, brief: Brief) -> Article:
        model, wishes = self.model, "\n".join([brief.prefix, *brief.keep])
        return tidied(article, model.vocabulary, model.architecture.source_words, wishes)

    def read(self, article: Article, brief: Brief) -> Passage | None:
        """`None` if the model could make nothing of it."""
        most_words = self.model.architecture.source_words
        house = house_words_for(self.model, brief).values()
        ordinary = {word.spelling: word.key for word in house if word.key in article.text}
        needed = [ordinary.get(word, word) for word in brief.missing(brief.prefix)]
        passage = passage_with(article, needed, most_words, self.language)
        return passage if self.language.can_read(join(passage.words)) else None

    def _draft(
        self, batch: Sequence[Article], briefs: Sequence[Brief], *, free: bool
    ) -> list[tuple[Outcome, ...]]:
        batch = [self.tidied(article, briefs[0]) for article in batch]
        passages = [self.read(article, briefs[0]) for article in batch]
        readable = [(a, p) for a, p in zip(batch, passages, strict=True) if p]
        search = Search(self.model, [passage for _, passage in readable])
        decode = self._free if free else self._constrained
        outcomes = zip(*[list(decode(search, readable, brief)) for brief in briefs], strict=True)
        reason = f"The article does not begin with {self.language.name.title()} text."
        unread = (Outcome(None, error=reason),) * len(briefs)
        return [next(outcomes) if passage else unread for passage in passages]

    def _free(
        self, search: Search, batch: list[tuple[Article, Passage]], brief: Brief
    ) -> Iterator[Outcome]:
        budgets = [[Budget(brief.limit)]] * len(batch)
        for candidates in search.candidates(budgets, brief, width=PAPERS_WIDTH, free=True):
            yield Outcome.of(max(candidates, key=lambda c: c.score / (len(c.words) + 1)))

    def _constrained(
        self, search: Search, batch: list[tuple[Article, Passage]], brief: Brief
    ) -> Iterator[Outcome]:
        model, beams = self.model, self._beams(brief)
        budgets = [self._budgets(passage, brief, beams) for _, passage in batch]
        searched = search.candidates(budgets, brief, width=beams.width)
        for (article, passage), candidates in zip(batch, searched, strict=True):
            ranked = rank(candidates, article, brief, model.vocabulary)
            if not ranked:
                more = _GUIDED if brief.prefix or brief.keep else _TOLD_LENGTHS
                tried = self._budgets(passage, brief, more[brief.form])
                [candidates] = Search(model, [passage]).candidates([tried], brief, width=_WIDE)
                ranked = rank(candidates, article, brief, model.vocabulary)
            # Longer than its article, a draft could only be padded.
            if ranked and (not brief.least or material(passage, brief) >= brief.least):
                yield Outcome.of(without_guesswork(ranked[0], brief))
            else:
                yield Outcome(None, error=_why_none(brief))

    def _beams(self, brief: Brief) -> _Beams:
        if brief.prefix or brief.keep:
            return _GUIDED[brief.form]
        is_free_to_stop = self.model.architecture.knows_limits and not brief.least
        return (_TOLD_LIMITS if is_free_to_stop else _TOLD_LENGTHS)[brief.form]

    def _budgets(self, passage: Passage, brief: Brief, beams: _Beams) -> list[Budget]:
        if brief.least:
            return budgets_between(brief, len(beams.shortfalls))
        longest = self.model.architecture.longest
        return budgets_for(passage, brief, longest, beams.shortfalls, beams.limits)


def _why_none(brief: Brief) -> str:
    if brief.least:
        return f"No well-formed draft has {brief.least:g} to {brief.limit} characters."
    return f"No well-formed draft fits in {brief.limit} characters."
