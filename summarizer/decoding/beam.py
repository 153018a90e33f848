"""Beam search over many articles and budgets at once."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from summarizer.decoding.constraints import Constraints
from summarizer.models.pointer_generator import Memory, PointerGenerator, State
from summarizer.models.trail import Trail
from summarizer.models.vocabulary import END, UNKNOWN
from summarizer.text.form import Form

# A beam goes on while it is within this log-probability of its best finished summary.
_MARGIN = 3.0
_IMPOSSIBLE = -46.0
"""Just above the model's floor, which stands for "not in this article's lexicon"."""


class Hypothesis(NamedTuple):
    entries: list[int]
    log_probability: float
    budget: int


@torch.inference_mode()
def beam_search(
    model: PointerGenerator,
    memory: Memory,
    form: Form,
    budgets: Sequence[Sequence[int]],
    *,
    width: int,
    constraints: Constraints | None,
) -> list[list[Hypothesis]]:
    """For each article, the finished summaries of one beam for each of its budgets.

    Each beam has `width` places. The network runs only on rows for the places still in use.
    """
    source, device = memory.source, model.device
    articles, beams = len(budgets), len(budgets[0])
    shape = (articles, beams, width)
    trail = Trail.start(source, torch.tensor(budgets, device=device))
    written = torch.zeros((articles, beams, 0), dtype=torch.long, device=device)
    scores = torch.zeros((articles, beams), device=device)
    places = (torch.arange(beams, device=device) * width).expand(articles, -1)
    first_places = places[..., None]
    best = torch.full((articles, beams, 1), -torch.inf, device=device)
    state: State | None = None
    finished: list[list[Hypothesis]] = [[] for _ in range(articles)]

    # Every word takes room, so a constrained search is over before the last step.
    last_step = 2 * max(map(max, budgets)) + 20
    for step in range(last_step + 1):
        log_probs, (hidden, cell) = model(memory, trail, form, state=state)
        log_probs = log_probs.masked_fill(log_probs < _IMPOSSIBLE, -torch.inf)
        log_probs[..., UNKNOWN] = -torch.inf
        if constraints:
            log_probs = constraints.apply(log_probs, written)
        elif step == 0:
            log_probs[..., END] = -torch.inf
        elif step == last_step:
            log_probs[..., END + 1 :] = -torch.inf

        # Each row offers its best entries to its beam, which takes the best of the offers.
        offered, offers = (scores[..., None] + log_probs).topk(min(width, log_probs.size(-1)))
        table = offered.new_full((articles, beams * width, offers.size(-1)), -torch.inf)
        table.scatter_(1, places[..., None].expand_as(offered), offered)
        scores, choices = table.view(articles, beams, -1).topk(width)
        numbers = torch.arange(places.numel(), device=device).view(places.shape)
        row_at = numbers[:, :1].repeat(1, beams * width).scatter_(1, places, numbers)
        rows = row_at.gather(1, (first_places + choices // offers.size(-1)).flatten(1))
        entries = offers.flatten(0, 1)[rows, choices.flatten(1) % offers.size(-1)]

        ends = (entries == END).view(shape) & scores.isfinite()
        summaries = written.flatten(0, 1)[rows[ends.flatten(1)]].tolist()
        found = zip(ends.nonzero().tolist(), summaries, scores[ends].tolist(), strict=True)
        for (article, beam, _), summary, score in found:
            finished[article].append(Hypothesis(summary, score, budgets[article][beam]))
        best = best.maximum(scores.masked_fill(~ends, -torch.inf).amax(-1, keepdim=True))
        scores = scores.masked_fill(ends | (scores < best - _MARGIN), -torch.inf).flatten(1)
        if not (in_use := int(scores.isfinite().sum(1).max())):
            break

        scores, places = scores.topk(in_use)
        rows, entries = rows.gather(1, places), entries.gather(1, places)
        written = torch.cat([_take(written, rows), entries[..., None]], dim=-1)
        trail = Trail(*(_take(part, rows) for part in trail))
        trail = trail.after(source, entries, source.lengths.gather(1, entries))
        state = (hidden[:, rows.flatten()], cell[:, rows.flatten()])
    return finished


def _take(values: Tensor, rows: Tensor) -> Tensor:
    return values.flatten(0, 1).index_select(0, rows.flatten()).view(*rows.shape, *values.shape[2:])
