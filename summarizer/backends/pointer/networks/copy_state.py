"""Where in its article a partly written summary has been.

The state follows from the words written, not from the weights, so training can compute it for a
whole summary first and then run the network over all steps at once. Stored weights depend on
every number here: a change needs a new model format.
"""

from functools import cache
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from summarizer.backends.pointer.source import SourceTensors
from summarizer.backends.pointer.vocabulary import END

_JUMP_BUCKETS = (-40, -20, -10, -4, -1, 0, 1, 2, 3, 4, 6, 9, 13, 20, 30, 50, 80)
_ROOM_BUCKETS = (-40, -20, -10, -6, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 14, 22)
_FEATURE_SIZES = (15, 27, len(_JUMP_BUCKETS) + 1, *[len(_ROOM_BUCKETS) + 1] * 3)
*_OFFSETS, ATTENTION_FEATURE_VALUES = accumulate(_FEATURE_SIZES, initial=0)
_MAX_PARTICLE_JUMP = 3


class CopyState(NamedTuple):
    """Tensors start with (articles, summaries): several summaries are written for each article."""

    last: Tensor  # the token just written
    remaining: Tensor  # characters left of the budget; negative once it is passed
    pointer: Tensor  # position of the last word copied, or -1
    run: Tensor  # (..., words) how many of the latest words match the article up to here
    earlier_run: Tensor  # (..., words) the same, one step ago
    used: Tensor  # (..., words) 2 if copied from here, 1 if the word was written at all

    @classmethod
    def start(cls, source: SourceTensors, budgets: Tensor) -> "CopyState":
        zeros = budgets.new_zeros((*budgets.shape, source.token_ids.size(1)), dtype=torch.int16)
        last, pointer = torch.full_like(budgets, END), torch.full_like(budgets, -1)
        return cls(last, budgets, pointer, run=zeros, earlier_run=zeros, used=zeros)

    def update_state(
        self, source: SourceTensors, token_ids: Tensor, lengths: Tensor
    ) -> "CopyState":
        """Return the state once each summary has one more word."""
        matches = (source.token_ids[:, None] == token_ids[..., None]) & source.mask[:, None]
        run = (_shift(self.run, 1) + 1) * matches
        # Of several places, the word came from the longest run, then from the nearest one ahead.
        jumps, width = self._jumps(), run.size(-1)
        distance = torch.where(jumps > 0, jumps, width - jumps)
        place = (run.int() * 4 * width - distance).argmax(-1, keepdim=True)
        length, jump = run.gather(-1, place)[..., 0], jumps.gather(-1, place)[..., 0]
        # A lone particle far from the pointer was made up on the spot, though the article has it.
        is_far = (jump < 1) | (jump > _MAX_PARTICLE_JUMP)
        stray = source.grammar.gather(1, token_ids) & (length == 1) & is_far
        pointer = torch.where((length > 0) & ~stray, place[..., 0], self.pointer)
        copied = matches & ((run > 1) | (jumps == (pointer - self.pointer)[..., None]))
        used = torch.maximum(self.used, matches.short() + copied.short())
        return CopyState(token_ids, self.remaining - lengths, pointer, run, self.run, used)

    @classmethod
    def along(
        cls, source: SourceTensors, budgets: Tensor, token_ids: Tensor, lengths: Tensor
    ) -> "CopyState":
        """Return the state before each step, with tensors of (articles, summaries, steps, ...).

        It equals `start` and then `update_state` for each token, in a sixth of the operations.
        """
        last = pad(token_ids, (1, 0), value=END)[..., :-1]
        matches = (source.token_ids[:, None, None] == last[..., None]) & source.mask[:, None, None]
        run, known = matches.short(), 1
        while known < min(run.shape[2:]):  # Each pass doubles the longest run that can be told.
            run = run + (run == known) * pad(run, (known, 0, known, 0))[..., :-known, :-known]
            known *= 2
        pointer = _pointers(run, source.grammar.gather(1, last.flatten(1)).view_as(last))
        positions = torch.arange(run.size(-1), device=run.device)
        copied = matches & ((run > 1) | (positions == pointer[..., None]))
        used = (matches.short() + copied.short()).cummax(2).values
        remaining = budgets[..., None] - (lengths.cumsum(-1) - lengths)
        return cls(last, remaining, pointer, run, pad(run, (0, 0, 1, 0))[:, :, :-1], used)

    def attention_features(self, source: SourceTensors) -> Tensor:
        """Return the ids that bias attention, as (articles, summaries, features, words)."""
        run, earlier = self.run.clamp(max=2), self.earlier_run.clamp(max=2)
        room = self.remaining[:, :, None, None] - source.spans.transpose(1, 2)[:, None]
        columns = (
            # It continues the text just copied; it has been used already.
            _shift(self.run, 1).clamp(max=4) * 3 + self.used,
            # It continues after one word was dropped, inserted or replaced.
            _shift(run, 2) * 9 + _shift(earlier, 1) * 3 + _shift(earlier, 2),
            _bucket(self._jumps(), _JUMP_BUCKETS),
            # Its word, phrase and sentence fit the remaining length.
            *_bucket(room, _ROOM_BUCKETS).unbind(2),
        )
        shifted = [column + offset for column, offset in zip(columns, _OFFSETS, strict=True)]
        return torch.stack(shifted, dim=2).long()

    def _jumps(self) -> Tensor:
        positions = torch.arange(self.run.size(-1), device=self.run.device, dtype=torch.int32)
        return positions - self.pointer[..., None].int()


def _pointers(run: Tensor, is_grammar: Tensor) -> Tensor:
    """Follow the pointer through the steps of `run` (articles, summaries, steps, words)."""
    width = run.size(-1)
    positions = torch.arange(width, device=run.device)
    # These tables have a row for each pointer, and the last is for -1.
    jumps = positions - pad(positions, (0, 1), value=-1)[:, None]
    distances = torch.where(jumps > 0, jumps, width - jumps).int()
    is_far = ((jumps < 1) | (jumps > _MAX_PARTICLE_JUMP)).short()
    longest = run.amax(-1)
    # 0: the pointer stays. 1: it moves to a near place only. 2: it moves anywhere.
    reaches = 2 * (longest > 0).short() - (is_grammar & (longest == 1)).short()
    scores = run.int() * (4 * width)
    pointers = [torch.full_like(longest[..., 0], -1, dtype=torch.long)]
    for step in range(1, run.size(2)):
        before = pointers[-1]
        place = (scores[:, :, step] - distances[before]).argmax(-1)
        pointers.append(torch.where(reaches[..., step] > is_far[before, place], place, before))
    return torch.stack(pointers, dim=-1)


def _shift(values: Tensor, by: int) -> Tensor:
    return pad(values, (by, 0))[..., :-by]


def _bucket(values: Tensor, bounds: tuple[int, ...]) -> Tensor:
    """Do `torch.bucketize` by table look-up, which is several times faster on a CPU."""
    low, high = bounds[0], bounds[-1] + 1
    index = (values.clamp(low, high) - low).flatten()
    return _table(bounds, values.device).index_select(0, index).view(values.shape)


@cache
def _table(bounds: tuple[int, ...], device: torch.device) -> Tensor:
    values = torch.arange(bounds[0], bounds[-1] + 2)
    return torch.bucketize(values, torch.tensor(bounds)).short().to(device)
