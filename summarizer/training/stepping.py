"""One step of the optimiser: in mixed precision if that is fast, in pieces if memory is short."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from summarizer.corpus import Example
from summarizer.device import free_memory, has_bfloat16, is_bfloat16_gpu
from summarizer.errors import InputError

Result = TypeVar("Result")
Loss = Callable[[Sequence[Example]], Tensor]


class Stepper:
    """Trains in bfloat16 on a GPU that has it, and on such a CPU if `bfloat16` is set.

    Older cards train in float32, since models such as T5 overflow in float16.
    """

    def __init__(self, model: nn.Module, clip: float, *, bfloat16: bool = False) -> None:
        self._model = model
        self._clip = clip
        self._device = next(model.parameters()).device
        on_cpu = self._device.type == "cpu" and bfloat16 and has_bfloat16()
        self._is_mixed = on_cpu or is_bfloat16_gpu(self._device)
        self._max_batch_size: dict[object, int] = {}

    def limit_on_cpu(self, optimizer: Optimizer, micro_batch_size: int) -> None:
        if self._device.type == "cpu":
            self._max_batch_size[optimizer] = micro_batch_size

    def step(self, optimizer: Optimizer, loss: Loss, items: Sequence[Example]) -> float:
        """Take a step and return the loss. After running out of memory, accumulate gradients."""

        def gradients(size: int) -> Tensor:
            optimizer.zero_grad()
            shares = []
            for start in range(0, len(items), size):
                micro_batch = items[start : start + size]
                with torch.autocast(self._device.type, torch.bfloat16, enabled=self._is_mixed):
                    share = loss(micro_batch) * (len(micro_batch) / len(items))
                torch.autograd.backward(share)
                shares.append(share.detach())
            return torch.stack(shares).sum()

        total = self._retry_smaller(optimizer, len(items), gradients)
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), self._clip)
        optimizer.step()
        return total.item()  # Last, because it waits for the GPU.

    @torch.no_grad()
    def measure(self, loss: Loss, items: Sequence[Example]) -> float:
        """Return the loss summed over the items, at full precision."""

        def total(size: int) -> float:
            micro_batches = [items[start : start + size] for start in range(0, len(items), size)]
            return sum(loss(micro_batch).item() * len(micro_batch) for micro_batch in micro_batches)

        return self._retry_smaller("measure", len(items), total)

    def _retry_smaller(
        self, kind: object, batch_size: int, attempt: Callable[[int], Result]
    ) -> Result:
        while True:
            size = min(batch_size, self._max_batch_size.get(kind, batch_size))
            try:
                return attempt(size)
            except torch.OutOfMemoryError:
                self._max_batch_size[kind] = size // 2
            free_memory()  # Only here has the exception let go of the tensors.
            if size == 1:
                raise InputError("The device has too little free memory to train on one article.")
