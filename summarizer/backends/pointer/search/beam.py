"""Beam search over many articles and budgets at once."""

from typing import NamedTuple

import torch
from torch import Tensor

from summarizer.backends.pointer.networks.network import Budgets, Memory, Network
from summarizer.backends.pointer.search.copying import CopyControl
from summarizer.backends.pointer.search.masks import LengthMask
from summarizer.backends.pointer.vocabulary import END, UNKNOWN
from summarizer.text.form import Form
from summarizer.text.language import Language

# A beam goes on while it is within this log-probability of its best finished summary.
_MARGIN = 3.0
_IMPOSSIBLE = -46.0
"""Just above the networks' floor, which stands for "not in this article's extended vocabulary"."""
_STEPS_BETWEEN_LOOKS = 8
"""On a GPU, where asking whether the search is over makes the host wait."""
_WORTH_SHRINKING = 0.75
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
    """For each article, the finished summaries of one beam for each of its budgets."""
    (articles, beams), device = budgets.lengths.shape, model.device
    state = model.start(memory, budgets)
    written = torch.zeros((articles, beams, 0), dtype=torch.long, device=device)
    totals, generated = torch.zeros((2, articles, beams), device=device)
    best = torch.full((articles, beams, 1), -torch.inf, device=device)
    numbers = torch.arange(articles * beams, device=device).view(articles, beams, 1)
    history: list[tuple[Tensor, ...]] = []
    owners, places = numbers, None

    # Every word takes room, so a constrained search is over before the last step.
    steps_per_unit = 0.5 if model.vocabulary.language == Language.ENGLISH else 2
    last_step = int((2 if model.counts_words else steps_per_unit) * budgets.lengths.max()) + 20
    for step in range(last_step + 1):
        (log_probs, mixture), state = model(memory, form, state)
        log_probs = torch.threshold(log_probs, _IMPOSSIBLE, -torch.inf)
        log_probs[..., UNKNOWN] = -torch.inf
        if mask:
            log_probs = mask.apply(log_probs, written)
        elif step == 0:
            log_probs[..., END] = -torch.inf
        elif step == last_step:
            log_probs[..., END + 1 :] = -torch.inf

        offers = ranked = totals[..., None] + log_probs
        if copying:
            sums = generated[..., None] + copying.generation(mixture, written)
            ranked = offers - copying.penalty(sums, step + 1)
        held, size = written.size(1) // beams, offers.size(-1)
        scores, choices = ranked.view(articles, beams, -1).topk(min(beam_size, held * size))
        rows, token_ids = (choices // size + numbers * held).flatten(), (choices % size).flatten(1)
        totals = offers.view(articles, beams, -1).gather(2, choices)
        if copying:
            generated = sums.expand_as(offers).reshape(articles, beams, -1).gather(2, choices)
            generated = generated.flatten(1)

        ends = (token_ids == END).view(scores.shape)
        finished = scores.masked_fill(~ends, -torch.inf)
        parents = rows if places is None else places[rows]
        history.append((parents, token_ids, finished, owners.expand_as(scores)))
        best = best.maximum(finished.amax(-1, keepdim=True))
        totals = totals.masked_fill(ends | (scores < best - _MARGIN), -torch.inf).flatten(1)
        rows, places = rows.view(articles, -1), None
        if device.type == "cpu" or (step + 1) % _STEPS_BETWEEN_LOOKS == 0:
            going = (totals.amax(1) > -torch.inf).nonzero()[:, 0]
            if not len(going):
                break
            if len(going) <= _WORTH_SHRINKING * articles:
                places = torch.arange(rows.numel(), device=device).view_as(rows)[going].flatten()
                rows, token_ids, totals, generated, best, owners = (
                    part[going] for part in (rows, token_ids, totals, generated, best, owners)
                )
                articles, numbers, memory = len(going), numbers[: len(going)], memory.select(going)
                mask = mask and mask.select(going)
                copying = copying and copying.select(going)
        written, *parts = (_take(part, rows) for part in (written, *state))
        written = torch.cat([written, token_ids[..., None]], dim=-1)
        state = model.update_state(memory, tuple(parts), token_ids)
    return _traced(history, len(budgets.lengths), beams)


def _take(values: Tensor, rows: Tensor) -> Tensor:
    taken = values.flatten(0, 1).index_select(0, rows.flatten())
    return taken.view(*rows.shape, *values.shape[2:])


def _traced(history: list[tuple[Tensor, ...]], articles: int, beams: int) -> list[list[Hypothesis]]:
    """Follows each finished summary back through the rows that it came from."""
    rows, token_ids, scores, owners = (
        [part.flatten().tolist() for part in parts] for parts in zip(*history, strict=True)
    )
    found: list[list[Hypothesis]] = [[] for _ in range(articles)]
    for last, finished in enumerate(scores):
        for place, score in enumerate(finished):
            if score > -torch.inf:
                summary, row = [], place
                for step in range(last, 0, -1):
                    row = rows[step][row]
                    summary.append(token_ids[step - 1][row])
                article, beam = divmod(owners[last][place], beams)
                found[article].append(Hypothesis(summary[::-1], score, beam))
    return found
