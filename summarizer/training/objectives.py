"""Maximum likelihood and minimum risk (Makino et al., sections 4 and 5), for any backend."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from summarizer.backends.base import Trainable
from summarizer.corpus import Example
from summarizer.training.batches import requests_of
from summarizer.training.costs import Costs


def likelihood_loss(
    backend: Trainable, examples: Sequence[Example], rng: random.Random | None = None
) -> Tensor:
    """Return the references' negative log-likelihood per word (Equation 1)."""
    articles, constraints, references = requests_of(backend, examples, rng)
    log_probs = backend.score(articles, constraints, [[text] for text in references])
    return -log_probs.sum() / sum(len(backend.language.words(text)) + 1 for text in references)


def expected_cost(log_probs: Tensor, costs: Tensor, distinct: Tensor, sharpness: float) -> Tensor:
    """Return each article's risk (Equation 3). The tensors are (articles, candidates)."""
    weights = (sharpness * log_probs).masked_fill(~distinct, -torch.inf).softmax(dim=-1)
    return (weights * costs).sum(dim=-1)


def risk_loss(
    backend: Trainable,
    examples: Sequence[Example],
    rng: random.Random,
    *,
    costs_of: Costs,
    samples: int,
    sharpness: float,
) -> Tensor:
    """Return the expected cost over each reference and the summaries sampled for its length."""
    articles, constraints, references = requests_of(backend, examples, rng)
    sampled = backend.sample(articles, constraints, samples)
    candidates = [[first, *others] for first, others in zip(references, sampled, strict=True)]
    costs = list(map(costs_of, articles, constraints, candidates))
    distinct = [[text not in texts[:i] for i, text in enumerate(texts)] for texts in candidates]
    log_probs = backend.score(articles, constraints, candidates)
    is_first = torch.tensor(distinct, device=log_probs.device)
    return expected_cost(log_probs, log_probs.new_tensor(costs), is_first, sharpness).mean()
