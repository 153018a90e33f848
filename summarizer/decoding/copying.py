"""Copy-controlled decoding: Equation 1 of Weber et al. (2018)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from summarizer.models.source import SourceTensors
from summarizer.models.vocabulary import UNKNOWN

PAPERS_STRENGTH = 0.5


@dataclass(frozen=True)
class CopyControl:
    target: float
    """m*: the mean mixture coefficient below which a summary is penalised."""
    strength: float = PAPERS_STRENGTH
    """The paper's eta at the first step."""
    source: SourceTensors | None = None
    """If given, a word that carries on the article's text counts as copied, however it was made.

    Otherwise a generator that knows the particles meets any target by spelling out the article.
    """

    def generation(self, mixture: Tensor, written: Tensor) -> Tensor:
        """What each next entry adds to a summary's sum of coefficients."""
        if self.source is None or not written.size(-1):
            return mixture[..., None]
        entries = self.source.entries[:, None]
        following = torch.where(entries[..., :-1] == written[..., -1:], entries[..., 1:], UNKNOWN)
        return (
            mixture[..., None].repeat(1, 1, self.source.lengths.size(1)).scatter_(2, following, 0)
        )

    def penalty(self, sums: Tensor, steps: int) -> Tensor:
        return steps * self.strength * (self.target - sums / steps).clamp(min=0)
