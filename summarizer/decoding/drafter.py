"""From raw articles to chosen drafts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import torch

from summarizer.corpus import Article
from summarizer.decoding.brief import Brief
from summarizer.decoding.choice import rank
from summarizer.decoding.guide import passage_with
from summarizer.decoding.search import (
    budgets_between,
    budgets_for,
    house_words_for,
    material,
    search,
)
from summarizer.device import best_device
from summarizer.models.folder import ModelFiles
from summarizer.models.passage import Passage
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.storage import from_files
from summarizer.text.counting import Rule
from summarizer.text.facts import has_japanese
from summarizer.text.form import Form

_BATCH = 16
_WIDTH, _WIDE = 5, 20
_SHORTFALLS = {
    Form.HEADLINE: (0, 1, 2, 3, 4, 5, 6, 7, 8),
    Form.SENTENCES: (0, 1, 2, 3, 4, 5, 6, 8, 10),
}
"""How far below the limit the budgets lie."""
_GUIDED_SHORTFALLS = {Form.HEADLINE: (0, 1, 2, 4), Form.SENTENCES: (1, 8)}
"""Fewer, because an editor is waiting."""


class Outcome(NamedTuple):
    """A text and the budget that produced it, or the reason why there is none."""

    text: str | None
    budget: int | None = None
    error: str = ""


_NOT_JAPANESE = Outcome(None, error="The article does not begin with Japanese text.")


class Drafter:
    def __init__(self, model: PointerGenerator) -> None:
        self.model = model.eval()
        self.device = model.device

    @classmethod
    def load(cls, files: ModelFiles) -> Self:
        return cls(from_files(files, best_device()))

    def draft(
        self,
        articles: Sequence[Article],
        limit: int,
        *,
        form: Form | None = None,
        rule: Rule = Rule.CHARACTERS,
        prefix: str = "",
        keep: Sequence[str] = (),
        least: float = 0,
        free: bool = False,
    ) -> Iterator[Outcome]:
        """One outcome for each article, in order.

        `free` is the paper's decoding: one beam told the limit, with nothing to hold it there.
        """
        brief = Brief(limit, form or Form.for_limit(limit), rule, prefix, tuple(keep), least)
        size, done = 1 if prefix or keep else _BATCH, 0
        while batch := articles[done : done + size]:
            try:
                outcomes = self._draft(batch, brief, free=free)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                size = len(batch) // 2
                continue
            done += len(batch)
            yield from outcomes

    def read(self, article: Article, brief: Brief) -> Passage | None:
        """`None` if the model could make nothing of it."""
        most_words = self.model.architecture.source_words
        house = house_words_for(self.model, brief).values()
        ordinary = {word.spelling: word.key for word in house if word.key in article.text}
        needed = [ordinary.get(word, word) for word in brief.missing(brief.prefix)]
        passage = passage_with(article, needed, most_words)
        return passage if has_japanese("".join(word.text for word in passage.words)) else None

    def _draft(self, batch: Sequence[Article], brief: Brief, *, free: bool) -> list[Outcome]:
        passages = [self.read(article, brief) for article in batch]
        readable = [(a, p) for a, p in zip(batch, passages, strict=True) if p]
        outcomes = self._free(readable, brief) if free else self._constrained(readable, brief)
        return [next(outcomes) if passage else _NOT_JAPANESE for passage in passages]

    def _free(self, batch: list[tuple[Article, Passage]], brief: Brief) -> Iterator[Outcome]:
        passages, budgets = [passage for _, passage in batch], [[brief.limit]] * len(batch)
        for candidates in search(self.model, passages, budgets, brief, width=_WIDTH, free=True):
            best = max(candidates, key=lambda c: c.log_probability / (len(c.words) + 1))
            yield Outcome(best.text, best.budget)

    def _constrained(self, batch: list[tuple[Article, Passage]], brief: Brief) -> Iterator[Outcome]:
        model, passages = self.model, [passage for _, passage in batch]
        shortfalls = (_GUIDED_SHORTFALLS if brief.prefix or brief.keep else _SHORTFALLS)[brief.form]
        budgets = [
            budgets_between(brief, len(shortfalls))
            if brief.least
            else budgets_for(passage, brief, model.architecture.longest, shortfalls)
            for passage in passages
        ]
        searched = search(model, passages, budgets, brief, width=_WIDTH)
        for (article, passage), tried, candidates in zip(batch, budgets, searched, strict=True):
            ranked = rank(candidates, article, brief, model.vocabulary)
            if not ranked:
                [candidates] = search(model, [passage], [tried], brief, width=_WIDE)
                ranked = rank(candidates, article, brief, model.vocabulary)
            # Longer than its article, a draft could only be padded.
            if ranked and material(passage, brief) >= brief.least:
                yield Outcome(ranked[0].text, ranked[0].budget)
            else:
                yield Outcome(None, error=_why_none(brief))


def _why_none(brief: Brief) -> str:
    if brief.least:
        return f"No well-formed draft has {brief.least:g} to {brief.limit} characters."
    return f"No well-formed draft fits in {brief.limit} characters."
