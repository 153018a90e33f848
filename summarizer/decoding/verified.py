"""Letting a verifier choose among candidates, and reading no more of them than it needs to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from summarizer.backends.base import Candidate
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.weights import DecodingWeights
from summarizer.text.counting import count
from summarizer.verifier.verdicts import Assessment, Assessor


class Choice(NamedTuple):
    candidate: Candidate
    assessment: Assessment


def choose(
    verifier: Assessor,
    article: Article,
    rounds: Iterable[Sequence[Candidate]],
    constraints: DraftConstraints,
    weights: DecodingWeights,
) -> Choice | None:
    """Return the candidate of least cost. `rounds` offers them in the backend's own order."""
    assessed: dict[str, Choice] = {}
    costs: dict[str, float] = {}
    for offered in rounds:
        new = {c.ordinary_text: c for c in offered if c.ordinary_text not in assessed}
        if not new:
            continue
        assessments = verifier.assess(article, list(new))
        for (text, candidate), assessment in zip(new.items(), assessments, strict=True):
            unused = 1 - count(candidate.text, constraints.rule) / constraints.limit
            rank_cost = weights.per_rank * len(assessed)
            costs[text] = assessment.cost + rank_cost + weights.per_unused_limit * unused
            assessed[text] = Choice(candidate, assessment)
        if min(costs.values()) < weights.good_enough:
            break
    return assessed[min(costs, key=lambda text: costs[text])] if costs else None
