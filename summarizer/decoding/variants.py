"""Other wordings of a draft, from the body alone and for lower limits.

A beam's own candidates differ by a word or two, so they often share one fault.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from summarizer.backends.base import Backend, Candidate
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.filters import Evidence
from summarizer.decoding.ranking import rank

_SHORTER_LIMITS = (0.85, 0.7)
"""Shares of the limit. Told these, a model finds other wordings."""


class Shortlist(NamedTuple):
    """One draft's sound candidates, best first."""

    article: Article
    constraints: DraftConstraints
    evidence: Evidence
    candidates: list[Candidate]


def variants(
    backend: Backend, drafts: Sequence[Shortlist], beam_size: int
) -> list[list[Candidate]]:
    """Return each draft's sound variants, with the ways of asking for them taking turns."""
    wanted = [_requests(draft.article, draft.constraints) for draft in drafts]
    requests = [request for own in wanted for request in own]
    beams = iter(backend.generate([a for a, _ in requests], [c for _, c in requests], beam_size))
    found = []
    for (_, constraints, evidence, _), own in zip(drafts, wanted, strict=True):
        rankings = [rank(next(beams), constraints, evidence, backend.decoding) for _ in own]
        found.append([one for place in zip_longest(*rankings) for one in place if one])
    return found


def _requests(
    article: Article, constraints: DraftConstraints
) -> list[tuple[Article, DraftConstraints]]:
    requests = [(Article("", article.body), constraints)] if all(article) else []
    for share in _SHORTER_LIMITS:
        limit = round(share * constraints.limit)
        if limit >= max(1, constraints.shortest, constraints.least):
            requests.append((article, replace(constraints, limit=limit)))
    return requests
