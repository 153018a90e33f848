"""Counting what a GPU would be asked to do, on any device."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

_READS = {"tolist", "item", "cpu", "nonzero", "__bool__", "__int__", "__float__", "__index__"}
_INDEXING = {"__getitem__", "__setitem__"}
_IN_PLACE = {"__setitem__", "__ior__", "__iand__", "__iadd__", "__isub__", "__imul__"}


@contextmanager
def cpu_as_gpu(free_bytes: int = 40 * 2**30) -> Iterator[None]:
    """Have the CPU take a GPU's code paths and batch sizes, in float32."""
    with (
        patch("summarizer.device.is_gpu", lambda device: True),
        patch("summarizer.device.available_bytes", lambda device: free_bytes),
    ):
        yield


class LaunchCounter(TorchFunctionMode):
    """Counts the calls into torch while it is entered, and the CPU time between them.

    A launch is a call that computes a tensor and not a view, or a node of a backward pass. Some are
    several kernels, as an LSTM is. A sync is a copy to or from the host, which waits for the GPU.
    """

    def __init__(self) -> None:
        self.launches = self.syncs = 0
        self.python_seconds = 0.0
        self._since = time.thread_time()

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        self.python_seconds += time.thread_time() - self._since
        name, kwargs = func.__name__, kwargs or {}
        if name == "backward":
            self.launches += _graph_size(args[0])
        result = func(*args, **kwargs)
        if _is_sync(name, args, kwargs):
            self.syncs += 1
        elif _is_launch(name, args, result):
            self.launches += 1
        self._since = time.thread_time()
        return result


def _is_sync(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> bool:
    if name in _INDEXING:
        indices = args[1] if isinstance(args[1], tuple) else [args[1]]
        return any(
            isinstance(index, list) or (isinstance(index, Tensor) and index.dtype == torch.bool)
            for index in indices
        )
    if name == "to":  # Only what came from NumPy is on the host, and its storage cannot be resized.
        is_moved = any(isinstance(one, torch.device) for one in args)
        return is_moved and not args[0].untyped_storage().resizable()
    return name in _READS or name == "new_tensor" or (name == "tensor" and "device" in kwargs)


def _is_launch(name: str, args: Sequence[Any], result: object) -> bool:
    if name == "__get__":  # An attribute, such as `grad`.
        return False
    if name in _IN_PLACE or (name.endswith("_") and not name.endswith("__")):
        return True
    first = result[0] if isinstance(result, tuple | list) and result else result
    if not isinstance(first, Tensor):
        return False
    storage = first.untyped_storage().data_ptr()
    return not any(
        isinstance(a, Tensor) and a.untyped_storage().data_ptr() == storage for a in args
    )


def _graph_size(roots: Tensor | Sequence[Tensor]) -> int:
    waiting = [root.grad_fn for root in ([roots] if isinstance(roots, Tensor) else roots)]
    seen = set()
    while waiting:
        if (node := waiting.pop()) and node not in seen:
            seen.add(node)
            waiting += [following for following, _ in node.next_functions]
    return len(seen)
