"""Maximum likelihood: Equation 1 of Makino et al."""

from collections.abc import Sequence

import torch
from torch import Tensor

from summarizer.models.network import Network
from summarizer.training.batches import Item, budgets_of, groups


def likelihood_loss(model: Network, items: Sequence[Item], share_of_limits: float = 0) -> Tensor:
    """Mean negative log-probability of a reference word."""
    losses = []
    for group in groups(model, items):
        budgets = budgets_of(model, group, share_of_limits)
        reading = model.read(group.memory, group.form, group.summaries, budgets)
        losses.append((reading.penalty - reading.log_probs)[group.summaries.mask])
    return torch.cat(losses).mean()
