"""One step of the optimiser: in mixed precision if that is fast, in pieces if memory is short."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from summarizer.corpus import Example
from summarizer.device import free_memory, has_bfloat16
from summarizer.errors import InputError

Loss = Callable[[Sequence[Example]], Tensor]


def uses_half_precision(device: torch.device) -> bool:
    """float16 and not bfloat16, which older cards lack."""
    return device.type == "cuda"


class Stepper:
    def __init__(self, model: nn.Module, clip: float, *, bfloat16: bool = False) -> None:
        self._model, self._clip, self._device = model, clip, next(model.parameters()).device
        self._is_half = uses_half_precision(self._device)
        self._scaler = torch.GradScaler(self._device.type, 2.0**10, enabled=self._is_half)
        self._is_mixed = self._is_half or (bfloat16 and has_bfloat16())
        self._type = torch.float16 if self._is_half else torch.bfloat16
        self._most: dict[object, int] = {}

    def step(self, optimizer: Optimizer, loss: Loss, items: Sequence[Example]) -> float:
        """Once a batch has had to be split, that optimiser's later ones start out split."""

        def gradients(size: int) -> float:
            optimizer.zero_grad()
            total = 0.0
            for start in range(0, len(items), size):
                piece = items[start : start + size]
                with torch.autocast(self._device.type, self._type, enabled=self._is_mixed):
                    share = loss(piece) * (len(piece) / len(items))
                torch.autograd.backward(self._scaler.scale(share))
                total += share.item()
            return total

        value = self._fitting(optimizer, len(items), gradients)
        self._scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), self._clip)
        self._scaler.step(optimizer)
        self._scaler.update()
        return value

    @torch.no_grad()
    def measure(self, loss: Loss, items: Sequence[Example]) -> float:
        """The loss summed over the items, at full precision."""

        def total(size: int) -> float:
            pieces = [items[start : start + size] for start in range(0, len(items), size)]
            return sum(loss(piece).item() * len(piece) for piece in pieces)

        return self._fitting("measure", len(items), total)

    def _fitting(self, kind: object, whole: int, attempt: Callable[[int], float]) -> float:
        while True:
            size = min(whole, self._most.get(kind, whole))
            try:
                return attempt(size)
            except torch.OutOfMemoryError:
                self._most[kind] = size // 2
            free_memory()  # Only here has the exception let go of the tensors.
            if size == 1:
                raise InputError("The device has too little free memory to train on one article.")
