"""Letting a verifier choose among candidates, and reading no more of them than it needs to."""

from collections.abc import Iterable, Sequence

from summarizer.backends.base import Candidate
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.weights import DecodingWeights
from summarizer.text.counting import count
from summarizer.verifier.verdicts import Assessment, Assessor


def choose(
    verifier: Assessor,
    article: Article,
    rounds: Iterable[Sequence[Candidate]],
    constraints: DraftConstraints,
    weights: DecodingWeights,
) -> tuple[Candidate, Assessment] | None:
    """Return the candidate of least cost. `rounds` offers them in the backend's own order."""
    scored: dict[str, tuple[float, Candidate, Assessment]] = {}
    best = None
    for offered in rounds:
        new = {c.ordinary_text: c for c in offered if c.ordinary_text not in scored}
        if not new:
            continue
        for (text, candidate), found in zip(
            new.items(), verifier.assess(article, list(new)), strict=True
        ):
            unused = 1 - count(candidate.text, constraints.rule) / constraints.limit
            cost = found.cost + weights.per_rank * len(scored) + weights.per_unused_limit * unused
            scored[text] = cost, candidate, found
        best = min(scored.values(), key=lambda entry: entry[0])
        if best[0] < weights.good_enough:
            break
    return best and best[1:]
