"""Maximum likelihood: Equation 1 of Makino et al."""

from collections.abc import Sequence

import torch
from torch import Tensor

from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.source import stack
from summarizer.training.batches import Item, by_form, pad_summaries


def likelihood_loss(model: PointerGenerator, items: Sequence[Item]) -> Tensor:
    """Mean negative log-probability of a reference word. A budget is its reference's length."""
    memory = model.encode(stack([item.source for item in items], model.device))
    log_probs = []
    for form, articles, references in by_form(items):
        sources = [items[i].source for i in articles]
        batch = pad_summaries(sources, [[words] for words in references], model.device)
        selected = memory.select(torch.tensor(articles, device=model.device))
        found = model.log_probabilities(
            selected, form, batch.entries, batch.lengths, budgets=batch.lengths.sum(-1)
        )
        log_probs.append(found[batch.mask])
    return -torch.cat(log_probs).mean()
