"""From articles to drafts, with any backend."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple, Self

from summarizer.backends.base import Backend, Candidate, Remote
from summarizer.backends.fallback import Fallback
from summarizer.backends.loading import load_backend
from summarizer.corpus import Article
from summarizer.decoding import failures
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.filters import Evidence
from summarizer.decoding.ranking import rank
from summarizer.decoding.rounds import select_in_rounds
from summarizer.decoding.variants import Shortlist, variants
from summarizer.decoding.verified import selections_at_once
from summarizer.device import batch_size, best_device, in_batches
from summarizer.models.folder import ModelFiles
from summarizer.text.cleaning import MAX_CLEANED_CHARACTERS
from summarizer.text.form import Form
from summarizer.verifier.verdicts import Assessment, Assessor

_FREE_BEAM_SIZE, WIDE_BEAM_SIZE = 5, 20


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
        self, articles: Sequence[Article], limit: float, *, form: Form | None = None, **details: Any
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
        size = batch_size(best_device())
        pending = self._unverified(articles, slots, size)
        at_once = selections_at_once(self.verifier, size * len(slots))
        groups = iter(lambda: list(islice(pending, at_once)), [])
        outcomes = (outcome for group in groups for outcome in self._verified(group, size))
        return (tuple(islice(outcomes, len(slots))) for _ in articles)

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
        shortlist = Shortlist(
            article, constraints, evidence, rank(wider, constraints, evidence, weights)
        )
        return shortlist.candidates or variants(self.backend, [shortlist], WIDE_BEAM_SIZE)[0]

    def _unverified(
        self, articles: Sequence[Article], slots: Sequence[DraftConstraints], size: int
    ) -> Iterator[Outcome | Shortlist]:
        found = in_batches(partial(self._generate, slots=slots), articles, size)
        for article, beams in zip(articles, found, strict=True):
            evidence_for = cache(partial(Evidence, article, self.language))
            for constraints, beam in zip(slots, beams, strict=True):
                evidence = evidence_for(constraints.given, constraints.style)
                yield self._outcome(article, constraints, beam, evidence)

    def _verified(self, group: Sequence[Outcome | Shortlist], size: int) -> Iterator[Outcome]:
        drafts = [one for one in group if isinstance(one, Shortlist)]
        verifier = self.verifier
        selections = iter(
            select_in_rounds(verifier, self.backend, drafts, size) if verifier else []
        )
        for one in group:
            if isinstance(one, Outcome):
                yield one
            elif verifier and (chosen := next(selections).best):
                yield _outcome_of(chosen.candidate, one.constraints, chosen.assessment)
            else:
                yield _outcome_of(one.candidates[0], one.constraints)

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
    ) -> Outcome | Shortlist:
        if not self.language.can_read(evidence.article.text[:MAX_CLEANED_CHARACTERS]):
            return Outcome(None, failures.unreadable(self.language))
        if beam and beam[0].fallback and not beam[0].text:
            return Outcome(None, beam[0].fallback.english, beam[0])
        if constraints.free and beam:
            best = max(beam, key=lambda c: c.log_prob / (len(c.tokens) + 1))
            return _outcome_of(best, constraints)
        ranked = self.sound_beam(article, constraints, beam, evidence)
        if not ranked:
            return Outcome(None, failures.nothing_fits(constraints))
        return Shortlist(article, constraints, evidence, ranked)


def _outcome_of(
    candidate: Candidate, constraints: DraftConstraints, assessment: Assessment | None = None
) -> Outcome:
    return Outcome(constraints.styled(candidate.text), "", candidate, assessment)
