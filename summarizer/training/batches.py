"""Training examples in a seeded order, and what a backend is told about each of their summaries."""

import random
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from summarizer.backends.base import Trainable
from summarizer.corpus import Article, Example, Reference
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.counting import count
from summarizer.text.words import fold

_LIMIT_PROB = 0.7
"""How often a model that knows limits is told one, as on the desk, and not the exact length."""
_RANDOM_LIMIT_PROB = 0.3
"""How often that limit is drawn at random, to teach the limits that no slot has."""
_MEAN_SLACK = 2.5


class Requests(NamedTuple):
    """Parallel lists, with one entry for each reference summary."""

    articles: list[Article]
    constraints: list[DraftConstraints]
    references: list[str]


def shuffled(
    examples: Sequence[Example], size: int, *, body_only: float, seed: str
) -> list[list[Example]]:
    """Return one epoch. A share of articles lose their headline, as pasted ones often do."""
    rng = random.Random(seed)
    shown = [_body_only(example) if rng.random() < body_only else example for example in examples]
    rng.shuffle(shown)
    return [shown[start : start + size] for start in range(0, len(shown), size)]


def _body_only(example: Example) -> Example:
    body = example.article.body
    return Example(Article("", body), example.references) if fold(body).strip() else example


def requests_of(
    backend: Trainable, examples: Sequence[Example], rng: random.Random | None = None
) -> Requests:
    """Return a request for each reference. Without `rng`, it asks for the exact length."""
    pairs = [(example.article, one) for example in examples for one in example.references]
    return Requests(
        [article for article, _ in pairs],
        [_constraints(backend, reference, rng) for _, reference in pairs],
        [reference.text for _, reference in pairs],
    )


def _constraints(
    backend: Trainable, reference: Reference, rng: random.Random | None
) -> DraftConstraints:
    text, form, limit = reference
    if not (rng and backend.knows_limits and rng.random() < _LIMIT_PROB):
        return DraftConstraints(ceil(count(text)), form, exact_length=backend.length(text))
    length = backend.length(text)
    if limit is None or limit < length or rng.random() < _RANDOM_LIMIT_PROB:
        limit = length + int(rng.expovariate(1 / max(_MEAN_SLACK, length / 15)))
    return DraftConstraints(limit, form)
