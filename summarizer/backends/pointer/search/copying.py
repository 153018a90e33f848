"""Copy-controlled decoding: Equation 1 of Weber et al. (2018)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from summarizer.backends.pointer.source import SourceTensors
from summarizer.backends.pointer.vocabulary import UNKNOWN

_ETA = 0.5
"""The penalty's strength at the first step."""
_LONG_RUN, _LONG_RUN_PENALTY = 8, 1.5
"""Chosen on held-out articles."""


@dataclass(frozen=True)
class CopyControl:
    target: float
    """m*: the mean mixture coefficient below which a summary is penalised."""
    source: SourceTensors | None = None
    """If given, a word that carries on the article's text counts as copied, however it was made,
    and as worse than that at the end of a long run.

    Otherwise a generator that knows the particles meets any target by spelling out the article.
    """

    def select(self, articles: Tensor) -> "CopyControl":
        return CopyControl(self.target, self.source and self.source.select(articles))

    def generation(self, mixture: Tensor, written: Tensor) -> Tensor:
        """Return what each next token adds to a summary's sum of coefficients."""
        if self.source is None:
            return mixture[..., None]
        added = mixture[..., None].repeat(1, 1, self.source.lengths.size(1))
        for run, value in ((1, 0), (_LONG_RUN, -_LONG_RUN_PENALTY * self.target)):
            if run <= written.size(-1) and run < self.source.token_ids.size(1):
                windows = self.source.token_ids.unfold(1, run + 1, 1)[:, None]
                matches = (windows[..., :-1] == written[:, :, None, -run:]).all(-1)
                added.scatter_(2, torch.where(matches, windows[..., -1], UNKNOWN), value)
        return added

    def penalty(self, sums: Tensor, steps: int) -> Tensor:
        return steps * _ETA * (self.target - sums / steps).clamp(min=0)
