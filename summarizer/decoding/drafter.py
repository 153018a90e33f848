"""From articles to drafts, with any backend."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice, zip_longest
from typing import Any, NamedTuple, Self

from summarizer.backends.base import Backend, Candidate, Remote
from summarizer.backends.fallback import Fallback
from summarizer.backends.loading import load_backend
from summarizer.corpus import Article
from summarizer.decoding import failures
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.filters import Evidence, is_sound
from summarizer.decoding.ranking import rank, without_last_sentence
from summarizer.decoding.verified import Selection, assess_round, selections_at_once
from summarizer.device import batch_size, best_device, in_batches
from summarizer.models.folder import ModelFiles
from summarizer.text.cleaning import MAX_CLEANED_CHARACTERS
from summarizer.text.form import Form
from summarizer.verifier.verdicts import Assessment, Assessor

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


class _Ranked(NamedTuple):
    """A draft's sound candidates, best first, for a verifier to choose from."""

    article: Article
    constraints: DraftConstraints
    evidence: Evidence
    candidates: list[Candidate]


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
        ranked = rank(wider, constraints, evidence, weights)
        return ranked or self.variants(article, constraints, evidence, WIDE_BEAM_SIZE)

    def variants(
        self, article: Article, constraints: DraftConstraints, evidence: Evidence, beam_size: int
    ) -> list[Candidate]:
        """Return other wordings, from the body alone and for lower limits, taking turns.

        A beam's own candidates differ by a word or two, so they often share one fault.
        """
        [found] = self._variants_each([_Ranked(article, constraints, evidence, [])], beam_size)
        return found

    def _variants_each(self, drafts: Sequence[_Ranked], beam_size: int) -> list[list[Candidate]]:
        wanted = [_variant_requests(draft.article, draft.constraints) for draft in drafts]
        requests = [request for own in wanted for request in own]
        beams = iter(
            self.backend.generate([a for a, _ in requests], [c for _, c in requests], beam_size)
        )
        variants = []
        for (_, constraints, evidence, _), own in zip(drafts, wanted, strict=True):
            rankings = [
                rank(next(beams), constraints, evidence, self.backend.decoding) for _ in own
            ]
            variants.append([found for place in zip_longest(*rankings) for found in place if found])
        return variants

    def _unverified(
        self, articles: Sequence[Article], slots: Sequence[DraftConstraints], size: int
    ) -> Iterator[Outcome | _Ranked]:
        found = in_batches(partial(self._generate, slots=slots), articles, size)
        for article, beams in zip(articles, found, strict=True):
            evidence_for = cache(partial(Evidence, article, self.language))
            for constraints, beam in zip(slots, beams, strict=True):
                evidence = evidence_for(constraints.given, constraints.style)
                yield self._outcome(article, constraints, beam, evidence)

    def _verified(self, group: Sequence[Outcome | _Ranked], size: int) -> Iterator[Outcome]:
        drafts = [one for one in group if isinstance(one, _Ranked)]
        selections = iter(self._select(self.verifier, drafts, size) if self.verifier else [])
        for one in group:
            if isinstance(one, Outcome):
                yield one
            elif self.verifier and (chosen := next(selections).best):
                yield _outcome_of(chosen.candidate, one.constraints, chosen.assessment)
            else:
                yield _outcome_of(one.candidates[0], one.constraints)

    def _select(self, verifier: Assessor, drafts: Sequence[_Ranked], size: int) -> list[Selection]:
        """Show the verifier the leaders, then where needed their rivals, then other wordings."""
        first, second, third = _ROUND_SIZES
        selections = [Selection(d.article, d.constraints, self.backend.decoding) for d in drafts]
        pairs = list(zip(selections, drafts, strict=True))
        assess_round(verifier, [(one, draft.candidates[:first]) for one, draft in pairs])

        pairs = [(one, draft) for one, draft in pairs if not one.is_settled]
        offers = [(one, draft.candidates[: first + second] + _cut(draft)) for one, draft in pairs]
        assess_round(verifier, offers)

        if self.is_remote:  # Another call would cost time and money.
            return selections
        # A guided draft has an editor waiting for it.
        pairs = [(one, d) for one, d in pairs if not (one.is_settled or d.constraints.is_guided)]
        generate = partial(self._variants_each, beam_size=self.backend.decoding.beam_size)
        variants = in_batches(generate, [draft for _, draft in pairs], size)
        offers = []
        for (one, _), found in zip(pairs, variants, strict=True):
            texts = {choice.candidate.text for choice in one.assessed.values()}
            offers.append((one, list({c.text: c for c in found if c.text not in texts}.values())))
        assess_round(verifier, [(one, offered[:third]) for one, offered in offers])
        return selections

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
    ) -> Outcome | _Ranked:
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
        return _Ranked(article, constraints, evidence, ranked)


def _outcome_of(
    candidate: Candidate, constraints: DraftConstraints, assessment: Assessment | None = None
) -> Outcome:
    return Outcome(constraints.styled(candidate.text), "", candidate, assessment)


def _variant_requests(
    article: Article, constraints: DraftConstraints
) -> list[tuple[Article, DraftConstraints]]:
    requests = [(Article("", article.body), constraints)] if all(article) else []
    for share in _SHORTER_LIMITS:
        limit = round(share * constraints.limit)
        if limit >= max(1, constraints.shortest, constraints.least):
            requests.append((article, replace(constraints, limit=limit)))
    return requests


def _cut(draft: _Ranked) -> list[Candidate]:
    """Return the leader without its last sentence, if that is still a sound draft."""
    cut = without_last_sentence(draft.candidates[0])
    return [cut] if cut and is_sound(cut, draft.constraints, draft.evidence) else []
