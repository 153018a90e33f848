"""From raw articles to chosen drafts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import torch

from summarizer.corpus import Article
from summarizer.decoding.beam import beam_search
from summarizer.decoding.choice import Candidate, choose
from summarizer.decoding.constraints import Constraints
from summarizer.device import best_device
from summarizer.models.features import lengths
from summarizer.models.folder import ModelFiles
from summarizer.models.passage import Passage, read_passage
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.source import Source, make_source, stack
from summarizer.models.storage import from_files
from summarizer.text.facts import has_japanese
from summarizer.text.form import Form

_BATCH = 16
_WIDTH, _WIDE = 5, 20
_SHORTFALLS = {
    Form.HEADLINE: (0, 1, 2, 3, 4, 5, 6, 7, 8),
    Form.SENTENCES: (0, 1, 2, 3, 4, 5, 6, 8, 10),
}
"""How far below the limit the budgets lie."""


class Outcome(NamedTuple):
    """A text and the budget that produced it, or the reason why there is none."""

    text: str | None
    budget: int | None = None
    error: str = ""


class Drafter:
    def __init__(self, model: PointerGenerator) -> None:
        self._model = model.eval()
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
        free: bool = False,
    ) -> Iterator[Outcome]:
        """One outcome for each article, in order.

        `free` is the paper's decoding: one beam told the limit, with nothing to hold it there.
        """
        form = form or Form.for_limit(limit)
        for start in range(0, len(articles), _BATCH):
            yield from self._draft_batch(articles[start : start + _BATCH], limit, form, free=free)

    def _draft_batch(
        self, articles: Sequence[Article], limit: int, form: Form, *, free: bool
    ) -> list[Outcome]:
        outcomes: dict[int, Outcome] = {}
        sources: dict[int, Source] = {}
        budgets: list[list[int]] = []
        for i, article in enumerate(articles):
            passage = read_passage(article, self._model.architecture.source_words)
            if problem := _problem(passage):
                outcomes[i] = Outcome(None, error=problem)
            else:
                sources[i] = make_source(passage, self._model.vocabulary)
                budgets.append([limit] if free else self._budgets(passage, limit, form))

        searched = self._search(list(sources.values()), budgets, form, None if free else limit)
        for (i, source), tried, candidates in zip(sources.items(), budgets, searched, strict=True):
            if free:
                best = max(candidates, key=lambda c: c.log_probability / (len(c.words) + 1))
                outcomes[i] = Outcome(best.text, best.budget)
                continue
            chosen = choose(candidates, articles[i], limit, form, self._model.vocabulary)
            if chosen is None:
                [candidates] = self._search([source], [tried], form, limit, _WIDE)
                chosen = choose(candidates, articles[i], limit, form, self._model.vocabulary)
            outcomes[i] = (
                Outcome(chosen.text, chosen.budget)
                if chosen
                else Outcome(None, error=f"No well-formed draft fits in {limit} characters.")
            )
        return [outcomes[i] for i in range(len(articles))]

    def _budgets(self, passage: Passage, limit: int, form: Form) -> list[int]:
        """Never more than the model was trained to write, or than the article has to say."""
        material = max(sum(lengths(passage.headline)), sum(lengths(passage.body)))
        top = min(limit, self._model.architecture.longest, material + (form == Form.SENTENCES))
        return [max(1, top - shortfall) for shortfall in _SHORTFALLS[form]]

    @torch.inference_mode()
    def _search(
        self,
        sources: list[Source],
        budgets: list[list[int]],
        form: Form,
        limit: int | None,
        width: int = _WIDTH,
    ) -> list[list[Candidate]]:
        if not sources:
            return []
        memory = self._model.encode(stack(sources, self.device))
        constraints = Constraints(sources, memory.source.lengths, limit, form) if limit else None
        found = beam_search(
            self._model, memory, form, budgets, width=width, constraints=constraints
        )
        return [
            [Candidate(source.words(entries), score, budget) for entries, score, budget in beams]
            for source, beams in zip(sources, found, strict=True)
        ]


def _problem(passage: Passage) -> str | None:
    text = "".join(word.text for word in passage.words)
    return None if has_japanese(text) else "The article does not begin with Japanese text."
