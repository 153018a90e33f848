"""Minimum risk training, plain or under a length constraint: Makino et al., sections 4.2 and 5."""

from collections.abc import Sequence

import torch
from torch import Tensor

from summarizer.models.network import Budgets, Memory, Network
from summarizer.models.vocabulary import END, UNKNOWN
from summarizer.text.form import Form
from summarizer.training.batches import Item, budgets_of, groups, pad_summaries
from summarizer.training.costs import Cost, characters


def expected_cost(log_probs: Tensor, costs: Tensor, distinct: Tensor, sharpness: float) -> Tensor:
    """Equation 3, for each article. Arguments are (articles, candidates); candidates form a set."""
    weights = (sharpness * log_probs).masked_fill(~distinct, -torch.inf).softmax(dim=-1)
    return (weights * costs).sum(dim=-1)


def risk_loss(
    model: Network,
    items: Sequence[Item],
    cost: Cost,
    *,
    samples: int,
    sharpness: float,
    share_of_limits: float = 0,
) -> Tensor:
    """The expected cost of each reference together with summaries sampled for its budget."""
    measure, lead = (len, 0) if model.counts_words else (characters, model.vocabulary.language.lead)
    risks = []
    for group in groups(model, items):
        budgets = budgets_of(model, group, share_of_limits)
        drawn = sample(model, group.memory, group.form, budgets.repeated(samples))
        candidates = [
            [target.words, *map(source.words, rows)]
            for source, target, rows in zip(group.sources, group.targets, drawn, strict=True)
        ]
        costs = [
            [cost(summaries[0], words, budget - lead, measure) for words in summaries]
            for summaries, [budget] in zip(candidates, budgets.lengths.tolist(), strict=True)
        ]
        batch = pad_summaries(model, group.sources, candidates)
        reading = model.read(group.memory, group.form, batch, budgets.repeated(samples + 1))
        same = (batch.entries[:, :, None] == batch.entries[:, None, :]).all(-1)
        distinct, total = ~same.tril(-1).any(-1), (reading.log_probs * batch.mask).sum(-1)
        risks.append(expected_cost(total, total.new_tensor(costs), distinct, sharpness))
    return torch.cat(risks).mean()


@torch.no_grad()
def sample(model: Network, memory: Memory, form: Form, budgets: Budgets) -> list[list[list[int]]]:
    """One summary for each of the budgets (articles, samples). Nothing stops it running over."""
    state = model.start(memory, budgets)
    ended = torch.zeros_like(budgets.is_limit)
    steps = []
    words_per_unit = 0.4 if model.vocabulary.language.lead and not model.counts_words else 1
    for _ in range(int(words_per_unit * budgets.lengths.max()) + 10):
        (log_probs, _), state = model(memory, form, state)
        log_probs[..., UNKNOWN] = -torch.inf
        # One draw for each row. torch.multinomial makes one for each entry.
        chances = log_probs.exp().cumsum(-1)
        draws = (1 - torch.rand_like(chances[..., -1:])) * chances[..., -1:]
        entries = torch.searchsorted(chances, draws)[..., 0].clamp(max=chances.size(-1) - 1)
        steps.append(entries.masked_fill(ended, END))
        ended |= entries == END
        if ended.all():
            break
        state = model.after(memory, state, entries)
    drawn = torch.stack(steps, dim=-1).tolist()
    return [[[entry for entry in row if entry != END] for row in rows] for rows in drawn]
