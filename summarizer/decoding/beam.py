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
    """For each article, the finished summaries of one beam for each of its budgets."""
    source, device = memory.source, model.device
    articles, lexicon = source.word_ids.shape
    shape = (articles, len(budgets[0]), width)
    starts = torch.tensor(budgets, device=device).repeat_interleave(width, dim=1)
    first_rows = torch.arange(0, starts.numel(), width, device=device).view(articles, -1, 1)
    trail = Trail.start(source, starts)
    written = starts.new_zeros((*starts.shape, 0))
    scores = torch.full(shape, -torch.inf, device=device)
    scores[..., 0] = 0
    best = torch.full((*shape[:2], 1), -torch.inf, device=device)
    state: State | None = None
    finished: list[list[Hypothesis]] = [[] for _ in range(articles)]

    # Every word has a character, so a constrained search is over long before the last step.
    last_step = 2 * max(map(max, budgets)) + 20
    for step in range(last_step + 1):
        log_probs, (hidden, cell) = model(memory, trail, form, state=state)
        log_probs = log_probs.masked_fill(log_probs < _IMPOSSIBLE, -torch.inf)
        log_probs[..., UNKNOWN] = -torch.inf
        if constraints:
            log_probs.masked_fill_(constraints.forbidden(written), -torch.inf)
        elif step == 0:
            log_probs[..., END] = -torch.inf
        elif step == last_step:
            log_probs[..., END + 1 :] = -torch.inf

        extended = scores[..., None] + log_probs.view(*shape, lexicon)
        scores, choices = extended.flatten(2).topk(width)
        rows = (first_rows + choices // lexicon).flatten()
        entries = (choices % lexicon).flatten(1)
        written = _reorder(written, rows)

        ends = (entries == END).view(shape) & scores.isfinite()
        found = zip(
            ends.nonzero().tolist(),
            written[ends.flatten(1)].tolist(),
            scores[ends].tolist(),
            strict=True,
        )
        for (article, beam, _), summary, score in found:
            finished[article].append(Hypothesis(summary, score, budgets[article][beam]))
        best = best.maximum(scores.masked_fill(~ends, -torch.inf).amax(-1, keepdim=True))
        scores = scores.masked_fill(ends | (scores < best - _MARGIN), -torch.inf)
        if not scores.isfinite().any():
            break

        written = torch.cat([written, entries[..., None]], dim=-1)
        trail = Trail(*(_reorder(part, rows) for part in trail))
        trail = trail.after(source, entries, source.lengths.gather(1, entries))
        state = (hidden[:, rows], cell[:, rows])
    return finished


def _reorder(values: Tensor, rows: Tensor) -> Tensor:
    return values.flatten(0, 1).index_select(0, rows).view(values.shape)
