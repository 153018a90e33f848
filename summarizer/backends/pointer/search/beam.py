"""Beam search over many articles and budgets at once."""

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from summarizer.backends.pointer.networks.network import Budgets, Memory, Network
from summarizer.backends.pointer.search.copying import CopyControl
from summarizer.backends.pointer.search.masks import LengthMask
from summarizer.backends.pointer.vocabulary import END, UNKNOWN
from summarizer.device import sync_interval
from summarizer.text.form import Form
from summarizer.text.language import Language

# A beam goes on while it is within this log-probability of its best finished summary.
_PRUNING_MARGIN = 3.0
_MIN_LOG_PROB = -46.0
"""Just above the networks' floor, which stands for "not in this article's extended vocabulary"."""
_SHRINK_BELOW = 0.75
"""Finished articles leave the batch once the others are only this share of it."""


class Hypothesis(NamedTuple):
    token_ids: list[int]
    score: float
    """Its log-probability, less any penalty for copying."""
    beam: int


@torch.inference_mode()
def beam_search(
    model: Network,
    memory: Memory,
    form: Form,
    budgets: Budgets,
    *,
    beam_size: int,
    mask: LengthMask | None,
    copying: CopyControl | None = None,
) -> list[list[Hypothesis]]:
    """Return each article's finished hypotheses, from one beam for each of its budgets."""
    articles, beams = budgets.lengths.shape
    device = model.device
    state = model.start(memory, budgets)
    written = torch.zeros((articles, beams, 0), dtype=torch.long, device=device)
    totals, generated = torch.zeros((2, articles, beams), device=device)
    best = torch.full((articles, beams, 1), -torch.inf, device=device)
    beam_ids = torch.arange(articles * beams, device=device).view(articles, beams, 1)
    history: list[tuple[Tensor, ...]] = []  # For each step: parents, tokens, scores and beam ids.
    owners, places = beam_ids, None

    # Every word takes room, so a constrained search is over before the last step.
    steps_per_unit = 0.5 if model.vocabulary.language == Language.ENGLISH else 2
    last_step = int((2 if model.counts_words else steps_per_unit) * budgets.lengths.max()) + 20
    for step in range(last_step + 1):
        (log_probs, mixture), state = model(memory, form, state)
        log_probs = torch.threshold(log_probs, _MIN_LOG_PROB, -torch.inf)
        log_probs[..., UNKNOWN] = -torch.inf
        if mask:
            log_probs = mask.apply(log_probs, written)
        elif step == 0:
            log_probs[..., END] = -torch.inf
        elif step == last_step:
            log_probs[..., END + 1 :] = -torch.inf

        candidate_scores = ranked = totals[..., None] + log_probs
        if copying:
            sums = generated[..., None] + copying.generation(mixture, written)
            ranked = candidate_scores - copying.penalty(sums, step + 1)
        width, size = written.size(1) // beams, candidate_scores.size(-1)
        scores, choices = ranked.view(articles, beams, -1).topk(min(beam_size, width * size))
        rows = (choices // size + beam_ids * width).flatten()
        token_ids = (choices % size).flatten(1)
        totals = candidate_scores.view(articles, beams, -1).gather(2, choices)
        if copying:
            sums = sums.expand_as(candidate_scores).reshape(articles, beams, -1)
            generated = sums.gather(2, choices).flatten(1)

        ends = (token_ids == END).view(scores.shape)
        finished = scores.masked_fill(~ends, -torch.inf)
        parents = rows if places is None else places[rows]
        history.append((parents, token_ids, finished, owners.expand_as(scores)))
        best = best.maximum(finished.amax(-1, keepdim=True))
        totals = totals.masked_fill(ends | (scores < best - _PRUNING_MARGIN), -torch.inf).flatten(1)
        rows, places = rows.view(articles, -1), None
        if (step + 1) % sync_interval(device) == 0:
            active = (totals.amax(1) > -torch.inf).nonzero()[:, 0]
            if not len(active):
                break
            if len(active) <= _SHRINK_BELOW * articles:
                places = torch.arange(rows.numel(), device=device).view_as(rows)[active].flatten()
                rows, token_ids, totals, generated, best, owners = (
                    part[active] for part in (rows, token_ids, totals, generated, best, owners)
                )
                articles = len(active)
                beam_ids = beam_ids[:articles]
                memory = memory.select(active)
                mask = mask and mask.select(active)
                copying = copying and copying.select(active)
        written, *parts = (_take(part, rows) for part in (written, *state))
        written = torch.cat([written, token_ids[..., None]], dim=-1)
        state = model.update_state(memory, tuple(parts), token_ids)
    return _backtrack(history, len(budgets.lengths), beams)


def _take(values: Tensor, rows: Tensor) -> Tensor:
    taken = values.flatten(0, 1).index_select(0, rows.flatten())
    return taken.view(*rows.shape, *values.shape[2:])


def _backtrack(
    history: list[tuple[Tensor, ...]], articles: int, beams: int
) -> list[list[Hypothesis]]:
    """Rebuild each finished hypothesis by following its back-pointers."""
    rows, token_ids, scores, owners = (
        torch.cat([part.flatten() for part in parts]).tolist()  # One transfer for all steps.
        for parts in zip(*history, strict=True)
    )
    starts = list(accumulate((len(parents) for parents, *_ in history), initial=0))
    found: list[list[Hypothesis]] = [[] for _ in range(articles)]
    for last, (start, end) in enumerate(pairwise(starts)):
        for place in range(start, end):
            if scores[place] > -math.inf:
                summary, row = [], place
                for step in range(last - 1, -1, -1):
                    row = starts[step] + rows[row]
                    summary.append(token_ids[row])
                article, beam = divmod(owners[place], beams)
                found[article].append(Hypothesis(summary[::-1], scores[place], beam))
    return found
