"""Letting a verifier choose among candidates, and reading no more of them than it needs to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from summarizer.backends.base import Candidate
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.weights import DecodingWeights
from summarizer.verifier.verdicts import Assessment, Assessor, BulkAssessor


class Choice(NamedTuple):
    candidate: Candidate
    assessment: Assessment


@dataclass
class Selection:
    """The candidates for one draft that a verifier has read so far."""

    article: Article
    constraints: DraftConstraints
    weights: DecodingWeights
    assessed: dict[str, Choice] = field(default_factory=dict)
    costs: dict[str, float] = field(default_factory=dict)

    @property
    def is_settled(self) -> bool:
        return any(cost < self.weights.good_enough for cost in self.costs.values())

    @property
    def best(self) -> Choice | None:
        costs = self.costs
        return self.assessed[min(costs, key=lambda text: costs[text])] if costs else None

    def unread(self, offered: Sequence[Candidate]) -> dict[str, Candidate]:
        return {c.ordinary_text: c for c in offered if c.ordinary_text not in self.assessed}

    def add(self, candidate: Candidate, assessment: Assessment) -> None:
        text, weights = candidate.ordinary_text, self.weights
        unused = 1 - self.constraints.length(candidate.text) / self.constraints.limit
        rank_cost = weights.per_rank * len(self.assessed)
        self.costs[text] = assessment.cost + rank_cost + weights.per_unused_limit * unused
        self.assessed[text] = Choice(candidate, assessment)


def assess_round(
    verifier: Assessor, offers: Iterable[tuple[Selection, Sequence[Candidate]]]
) -> None:
    """Add to each selection those of its offered candidates that it has not read yet."""
    unread = [(one, new) for one, offered in offers if (new := one.unread(offered))]
    requests = [(selection.article, list(new)) for selection, new in unread]
    if isinstance(verifier, BulkAssessor) and verifier.works_in_bulk:
        answers = verifier.assess_each(requests)
    else:
        answers = [verifier.assess(article, texts) for article, texts in requests]
    for (selection, new), assessments in zip(unread, answers, strict=True):
        for candidate, assessment in zip(new.values(), assessments, strict=True):
            selection.add(candidate, assessment)


def selections_at_once(verifier: Assessor | None, available: int) -> int:
    """Return how many drafts to choose side by side. On a CPU, each is finished before the next."""
    return available if isinstance(verifier, BulkAssessor) and verifier.works_in_bulk else 1


def choose(
    verifier: Assessor,
    article: Article,
    rounds: Iterable[Sequence[Candidate]],
    constraints: DraftConstraints,
    weights: DecodingWeights,
) -> Choice | None:
    """Return the candidate of least cost. `rounds` offers them in the backend's own order."""
    selection = Selection(article, constraints, weights)
    for offered in rounds:
        assess_round(verifier, [(selection, offered)])
        if selection.is_settled:
            break
    return selection.best
