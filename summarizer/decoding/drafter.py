"""From articles to drafts, with any backend."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple, Self

import torch

from summarizer.backends.base import Backend, Candidate, Remote
from summarizer.backends.fallback import Fallback
from summarizer.backends.loading import load_backend
from summarizer.corpus import Article
from summarizer.decoding import failures
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.filters import Evidence, is_sound
from summarizer.decoding.ranking import rank, without_last_sentence
from summarizer.decoding.verified import choose
from summarizer.models.folder import ModelFiles
from summarizer.text.cleaning import MAX_CLEANED_CHARACTERS
from summarizer.text.form import Form
from summarizer.verifier.verdicts import Assessment, Assessor

_BATCH_SIZE = 32
_FREE_BEAM_SIZE, WIDE_BEAM_SIZE = 5, 20
_SHORTER_LIMITS = (0.85, 0.7)
"""Shares of the limit. Told these, a model finds other wordings."""
_ROUND_SIZES = (1, 4, 7)
"""How many candidates the verifier is shown at a time."""


class Outcome(NamedTuple):
    """A draft, or the reason why there is none."""

    text: str | None
    error: str = ""
    candidate: Candidate | None = None
    assessment: Assessment | None = None
    """The verifier's assessment, if one chose the draft."""

    @property
    def fallback(self) -> Fallback | None:
        """Return why a model server did not write the draft, whether or not another model did."""
        return self.candidate.fallback if self.candidate else None


class Drafter:
    def __init__(self, backend: Backend, verifier: Assessor | None = None) -> None:
        self.backend = backend
        self.verifier = verifier
        self.language = backend.language
        self.is_remote = isinstance(backend, Remote)

    @classmethod
    def load(cls, files: ModelFiles, verifier: Assessor | None = None) -> Self:
        return cls(load_backend(files), verifier)

    def draft(
        self, articles: Sequence[Article], limit: int, *, form: Form | None = None, **details: Any
    ) -> Iterator[Outcome]:
        """Yield one outcome for each article. `details` are other fields of `DraftConstraints`."""
        constraints = DraftConstraints(
            limit, form or Form.for_limit(limit, self.language), **details
        )
        return (outcome for [outcome] in self.draft_each(articles, [constraints]))

    def draft_each(
        self, articles: Sequence[Article], slots: Sequence[DraftConstraints]
    ) -> Iterator[tuple[Outcome, ...]]:
        """Yield, for each article, an outcome for each slot. The article is read only once."""
        size, done = _BATCH_SIZE, 0
        while batch := articles[done : done + size]:
            try:
                found = self._generate(batch, slots)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                size = len(batch) // 2
                continue
            done += len(batch)
            for article, beams in zip(batch, found, strict=True):
                evidence = {c.given: Evidence(article, self.language, c.given) for c in slots}
                yield tuple(
                    self._outcome(article, constraints, beam, evidence[constraints.given])
                    for constraints, beam in zip(slots, beams, strict=True)
                )

    def sound_beam(
        self,
        article: Article,
        constraints: DraftConstraints,
        beam: list[Candidate],
        evidence: Evidence,
    ) -> list[Candidate]:
        """Return the beam's sound candidates, best first. If it has none, search further."""
        weights = self.backend.decoding
        if (ranked := rank(beam, constraints, evidence, weights)) or self.is_remote:
            return ranked
        [wider] = self.backend.generate([article], [constraints], WIDE_BEAM_SIZE)
        ranked = rank(wider, constraints, evidence, weights)
        return ranked or self.variants(article, constraints, evidence, WIDE_BEAM_SIZE)

    def variants(
        self, article: Article, constraints: DraftConstraints, evidence: Evidence, beam_size: int
    ) -> list[Candidate]:
        """Return other wordings, from the body alone and for lower limits, taking turns.

        A beam's own candidates differ by a word or two, so they often share one fault.
        """
        requests = [(Article("", article.body), constraints)] if all(article) else []
        for share in _SHORTER_LIMITS:
            limit = round(share * constraints.limit)
            if limit >= max(1, constraints.shortest, constraints.least):
                requests.append((article, replace(constraints, limit=limit)))
        beams = self.backend.generate([a for a, _ in requests], [c for _, c in requests], beam_size)
        rankings = [rank(beam, constraints, evidence, self.backend.decoding) for beam in beams]
        return [found for place in zip_longest(*rankings) for found in place if found]

    def rounds(
        self,
        article: Article,
        constraints: DraftConstraints,
        evidence: Evidence,
        ranked: Sequence[Candidate],
    ) -> Iterator[list[Candidate]]:
        """Yield what a verifier may choose from: the leader, its rivals, then other wordings."""
        first, second, third = _ROUND_SIZES
        yield list(ranked[:first])
        cut = [without_last_sentence(candidate) for candidate in ranked[:first]]
        offered = [*ranked[: first + second]]
        offered += [c for c in cut if c and is_sound(c, constraints, evidence)]
        yield offered[first:]
        if constraints.is_guided or self.is_remote:  # An editor is waiting, or a call is dear.
            return
        texts = {candidate.text for candidate in offered}
        variants = self.variants(article, constraints, evidence, self.backend.decoding.beam_size)
        yield list({c.text: c for c in variants if c.text not in texts}.values())[:third]

    def _generate(
        self, batch: Sequence[Article], slots: Sequence[DraftConstraints]
    ) -> list[list[list[Candidate]]]:
        is_free = all(constraints.free for constraints in slots)
        beam_size = _FREE_BEAM_SIZE if is_free else self.backend.decoding.beam_size
        articles = [article for article in batch for _ in slots]
        beams = self.backend.generate(articles, [*slots] * len(batch), beam_size)
        return [beams[start : start + len(slots)] for start in range(0, len(beams), len(slots))]

    def _outcome(
        self,
        article: Article,
        constraints: DraftConstraints,
        beam: list[Candidate],
        evidence: Evidence,
    ) -> Outcome:
        weights = self.backend.decoding
        if not self.language.can_read(evidence.article.text[:MAX_CLEANED_CHARACTERS]):
            return Outcome(None, failures.unreadable(self.language))
        if beam and beam[0].fallback and not beam[0].text:
            return Outcome(None, beam[0].fallback.english, beam[0])
        if constraints.free and beam:
            best = max(beam, key=lambda c: c.log_prob / (len(c.tokens) + 1))
            return Outcome(best.text, candidate=best)
        ranked = self.sound_beam(article, constraints, beam, evidence)
        if not ranked:
            return Outcome(None, failures.nothing_fits(constraints))
        if self.verifier:
            rounds = self.rounds(article, constraints, evidence, ranked)
            if chosen := choose(self.verifier, article, rounds, constraints, weights):
                return Outcome(chosen.candidate.text, "", chosen.candidate, chosen.assessment)
        return Outcome(ranked[0].text, candidate=ranked[0])
