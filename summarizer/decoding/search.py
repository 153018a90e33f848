"""From passages to candidates."""

from collections.abc import Sequence

import torch

from summarizer.decoding.beam import Hypothesis, beam_search
from summarizer.decoding.brief import Brief
from summarizer.decoding.budgets import Budget
from summarizer.decoding.choice import Candidate
from summarizer.decoding.constraints import Constraints
from summarizer.decoding.copying import CopyControl
from summarizer.decoding.deletions import Deletions
from summarizer.decoding.grounds import groundless
from summarizer.decoding.guide import Guide
from summarizer.models.house_words import HouseWord, sparing_compounds, spellings
from summarizer.models.network import Budgets, Memory, Network
from summarizer.models.passage import Passage
from summarizer.models.source import Source, make_source, stack
from summarizer.text.language import join
from summarizer.text.words import Word, fold


def house_words_for(model: Network, brief: Brief) -> dict[str, HouseWord]:
    """An editor's own words are never respelt."""
    own = fold("\n".join([brief.prefix, *brief.keep]))
    house = spellings(model.vocabulary.house_words, brief.form)
    return {key: word for key, word in house.items() if key not in own}


class Search:
    """Of some passages. They are encoded once, however many briefs and budgets follow."""

    def __init__(self, model: Network, passages: Sequence[Passage]) -> None:
        self._model, self._passages = model, passages
        self._sources: list[Source] = []
        self._spelling: object = None
        self._memories: dict[str, Memory] = {}

    @torch.inference_mode()
    def candidates(
        self,
        budgets: Sequence[Sequence[Budget]],
        brief: Brief,
        *,
        width: int,
        free: bool = False,
        within: Sequence[Word] = (),
    ) -> list[list[Candidate]]:
        """For each passage.

        `free` lifts every constraint. With `within`, candidates only leave out some of those
        words. That, like a brief with a prefix or words to keep, takes one passage at a time.
        """
        if not self._passages:
            return []
        model, device, language = self._model, self._model.device, self._model.vocabulary.language
        house = {} if within else house_words_for(model, brief)
        sources, memory = self._encoded(brief, house)
        guide = deletions = constraints = copying = None
        if brief.prefix or brief.keep:
            [source] = sources
            guide = Guide(brief, source.lexicon, language, device)
        if within:
            deletions = Deletions(within, brief.form, sources[0].lexicon, device)
        if not free:
            limit = brief.limit + language.lead
            constraints = Constraints(memory.source, brief.form, limit, guide, deletions)
            constraints.forbid([groundless(one, model.vocabulary) for one in self._passages])
        if target := brief.copy_target:
            copying = CopyControl(target, None if free else memory.source)
        found = beam_search(
            *(model, memory, brief.form, as_told(model, budgets)),
            width=width,
            constraints=constraints,
            copying=copying,
        )

        def candidate(source: Source, found: Hypothesis, tried: Sequence[Budget]) -> Candidate:
            words = source.words(found.entries)
            spared = sparing_compounds(words, house) if house else words
            if guide is None or guide.completes(spared):  # The editor may have begun a house word.
                words = spared
            text = guide.text(words) if guide else join(words)
            return Candidate(words, found.score, tried[found.beam], text, found.totals)

        return [
            [candidate(source, hypothesis, tried) for hypothesis in beams]
            for source, beams, tried in zip(sources, found, budgets, strict=True)
        ]

    def _encoded(self, brief: Brief, house: dict[str, HouseWord]) -> tuple[list[Source], Memory]:
        """Rules and house words change only lengths, which the encoder does not see."""
        model, prefix = self._model, brief.prefix
        if self._spelling != (spelling := (prefix, brief.rule, house)):
            typed = model.vocabulary.language.words(prefix)
            self._sources = [
                make_source(passage, model.vocabulary, brief.rule, typed, house)
                for passage in self._passages
            ]
            tensors = stack(self._sources, model.device)
            memory = self._memories.get(prefix) or model.encode(tensors)
            self._spelling, self._memories = spelling, {prefix: memory._replace(source=tensors)}
        return self._sources, self._memories[prefix]


def as_told(model: Network, budgets: Sequence[Sequence[Budget]]) -> Budgets:
    """In the model's own units."""
    rows = [[(model.budget_for(length), is_limit) for length, is_limit in row] for row in budgets]
    lengths, is_limit = torch.tensor(rows, device=model.device).unbind(-1)
    return Budgets(lengths, is_limit.bool())
