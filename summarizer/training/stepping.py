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
    """Return whether to train in float16. It is not bfloat16, which older cards lack."""
    return device.type == "cuda"


class Stepper:
    def __init__(self, model: nn.Module, clip: float, *, bfloat16: bool = False) -> None:
        self._model = model
        self._clip = clip
        self._device = next(model.parameters()).device
        self._is_half = uses_half_precision(self._device)
        self._scaler = torch.GradScaler(self._device.type, 2.0**10, enabled=self._is_half)
        self._is_mixed = self._is_half or (bfloat16 and has_bfloat16())
        self._dtype = torch.float16 if self._is_half else torch.bfloat16
        self._max_batch_size: dict[object, int] = {}

    def step(self, optimizer: Optimizer, loss: Loss, items: Sequence[Example]) -> float:
        """Take a step and return the loss. After running out of memory, accumulate gradients."""

        def gradients(size: int) -> float:
            optimizer.zero_grad()
            total = 0.0
            for start in range(0, len(items), size):
                micro_batch = items[start : start + size]
                with torch.autocast(self._device.type, self._dtype, enabled=self._is_mixed):
                    share = loss(micro_batch) * (len(micro_batch) / len(items))
                torch.autograd.backward(self._scaler.scale(share))
                total += share.item()
            return total

        value = self._retry_smaller(optimizer, len(items), gradients)
        self._scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), self._clip)
        self._scaler.step(optimizer)
        self._scaler.update()
        return value

    @torch.no_grad()
    def measure(self, loss: Loss, items: Sequence[Example]) -> float:
        """Return the loss summed over the items, at full precision."""

        def total(size: int) -> float:
            micro_batches = [items[start : start + size] for start in range(0, len(items), size)]
            return sum(loss(micro_batch).item() * len(micro_batch) for micro_batch in micro_batches)

        return self._retry_smaller("measure", len(items), total)

    def _retry_smaller(
        self, kind: object, batch_size: int, attempt: Callable[[int], float]
    ) -> float:
        while True:
            size = min(batch_size, self._max_batch_size.get(kind, batch_size))
            try:
                return attempt(size)
            except torch.OutOfMemoryError:
                self._max_batch_size[kind] = size // 2
            free_memory()  # Only here has the exception let go of the tensors.
            if size == 1:
                raise InputError("The device has too little free memory to train on one article.")
