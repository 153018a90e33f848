"""Minimum risk training, plain or under a length constraint: Makino et al., sections 4.2 and 5."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from summarizer.models.features import lengths
from summarizer.models.pointer_generator import Memory, PointerGenerator, State
from summarizer.models.source import stack
from summarizer.models.trail import Trail
from summarizer.models.vocabulary import END, UNKNOWN
from summarizer.text.form import Form
from summarizer.text.words import Word
from summarizer.training.batches import Item, by_form, pad_summaries

Cost = Callable[[Sequence[Word], Sequence[Word]], float]


def expected_cost(log_probs: Tensor, costs: Tensor, distinct: Tensor, sharpness: float) -> Tensor:
    """Equation 3, for each article. Arguments are (articles, candidates); candidates form a set."""
    weights = (sharpness * log_probs).masked_fill(~distinct, -torch.inf).softmax(dim=-1)
    return (weights * costs).sum(dim=-1)


def risk_loss(
    model: PointerGenerator, items: Sequence[Item], cost: Cost, *, samples: int, sharpness: float
) -> Tensor:
    """The expected cost of each reference together with summaries sampled at its length."""
    device = model.device
    memory = model.encode(stack([item.source for item in items], device))
    risks = []
    for form, articles, references in by_form(items):
        sources = [items[i].source for i in articles]
        selected = memory.select(torch.tensor(articles, device=device))
        budgets = torch.tensor([[sum(lengths(words))] for words in references], device=device)
        drawn = sample(model, selected, form, budgets.expand(-1, samples))
        candidates = [
            [reference, *map(source.words, rows)]
            for source, reference, rows in zip(sources, references, drawn, strict=True)
        ]
        batch = pad_summaries(sources, candidates, device)
        log_probs = model.log_probabilities(
            selected, form, batch.entries, batch.lengths, budgets.expand(-1, samples + 1)
        )
        costs = torch.tensor([[cost(group[0], words) for words in group] for group in candidates])
        same = (batch.entries[:, :, None] == batch.entries[:, None, :]).all(-1)
        distinct = ~same.tril(-1).any(-1)
        total = (log_probs * batch.mask).sum(-1)
        risks.append(expected_cost(total, costs.to(device), distinct, sharpness))
    return torch.cat(risks).mean()


@torch.no_grad()
def sample(
    model: PointerGenerator, memory: Memory, form: Form, budgets: Tensor
) -> list[list[list[int]]]:
    """One summary for each of the budgets (articles, samples). Nothing stops it running over."""
    source = memory.source
    trail = Trail.start(source, budgets)
    state: State | None = None
    ended = torch.zeros_like(budgets, dtype=torch.bool)
    steps = []
    for _ in range(int(budgets.max()) + 10):
        log_probs, state = model(memory, trail, form, state=state)
        log_probs[..., UNKNOWN] = -torch.inf
        entries = log_probs.softmax(-1).flatten(0, 1).multinomial(1).view_as(budgets)
        steps.append(entries.masked_fill(ended, END))
        ended |= entries == END
        if ended.all():
            break
        trail = trail.after(source, entries, source.lengths.gather(1, entries))
    drawn = torch.stack(steps, dim=-1).tolist()
    return [[[entry for entry in row if entry != END] for row in rows] for rows in drawn]
