"""Where tensors live, and how much work that device takes at a time."""

import gc
import logging
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import joblib
import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_CPU_BATCH_SIZE, _MAX_GPU_BATCH_SIZE = 32, 256
"""Articles. Beyond the larger, launching kernels is a small part of the host's work."""
_BYTES_PER_ARTICLE = 16 * 2**20
"""A generous guess for the starter. A larger model runs out of memory, and gets smaller batches."""
_GPU_SYNC_INTERVAL = 4

logger = logging.getLogger(__name__)


def best_device() -> torch.device:
    """Return the GPU if torch can use it, and otherwise the CPU."""
    _limit_threads()
    if gpu_fault() or not torch.cuda.is_available():
        return torch.device("cpu")
    torch.backends.cudnn.allow_tf32 = False  # Or an LSTM's sums would differ from the CPU's.
    return torch.device("cuda")


@cache
def gpu_fault() -> str:
    """Return why torch cannot use this machine's GPU, and log it once. Without a GPU, return "".

    `is_available` is no test: it is true of a card that is too old for this build's kernels.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # They say the same, at length.
            if torch.cuda.device_count():
                _try_gpu()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        fault = str(error).strip().partition("\n")[0]
        logger.warning("The GPU cannot be used, so the CPU does the work: %s", fault)
        return fault
    return ""


def _try_gpu() -> None:
    """Run one kernel each of torch, cuBLAS and cuDNN."""
    ones = torch.ones(1, 1, 1, device="cuda")
    torch.conv1d(ones @ ones, ones).item()


@cache
def _limit_threads() -> None:
    """Keep torch within a container's CPU quota, of which it knows nothing."""
    if not os.environ.get("OMP_NUM_THREADS"):
        torch.set_num_threads(min(torch.get_num_threads(), joblib.cpu_count()))


def has_bfloat16() -> bool:
    """Return whether the CPU has bfloat16 instructions. Without them it is slower than float32."""
    found: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(found.get("avx512_bf16") or found.get("amx_bf16"))


def is_gpu(device: torch.device) -> bool:
    return device.type == "cuda"


def is_bfloat16_gpu(device: torch.device) -> bool:
    """Return whether the device is a GPU with bfloat16 instructions: Ampere or later."""
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def available_bytes(device: torch.device) -> int:
    """Return a GPU's free memory, with what torch holds and does not use."""
    free, _ = torch.cuda.mem_get_info(device)
    return free + torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)


def batch_size(device: torch.device, bytes_each: int = _BYTES_PER_ARTICLE) -> int:
    """Return how many articles to take at once. Half of a GPU's free memory is left to others."""
    if not is_gpu(device):
        return _CPU_BATCH_SIZE
    return max(1, min(_MAX_GPU_BATCH_SIZE, available_bytes(device) // 2 // bytes_each))


def works_in_bulk(device: torch.device) -> bool:
    """Return whether to pad unlike inputs into one batch. A CPU would pay for the padding."""
    return is_gpu(device)


def sync_interval(device: torch.device) -> int:
    """Return the steps between checks of whether decoding is over. Each waits for a GPU."""
    return _GPU_SYNC_INTERVAL if is_gpu(device) else 1


def in_batches(
    function: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], size: int
) -> Iterator[Result]:
    """Yield `function`'s result for each item, halving the batch whenever memory runs out."""
    done = 0
    while batch := items[done : done + size]:
        try:
            results = function(batch)
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
            size = len(batch) // 2
            continue
        done += len(batch)
        yield from results


def device_name(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else device.type


def free_memory() -> None:
    """Hand back the GPU memory that torch has kept, which other processes may need."""
    gc.collect()
    torch.cuda.empty_cache()


def map_on_cores(
    function: Callable[[Item], Result], items: Sequence[Item], device: torch.device
) -> list[Result]:
    """On a CPU, give each item its own share of torch's threads.

    Short sequences keep cores busier this way than when each operation is split between them.
    """
    threads = torch.get_num_threads()
    workers = min(threads, len(items)) if device.type == "cpu" else 1
    if workers <= 1:
        return [function(item) for item in items]
    try:
        with ThreadPoolExecutor(
            workers, initializer=torch.set_num_threads, initargs=(threads // workers,)
        ) as pool:
            return list(pool.map(function, items))
    finally:
        torch.set_num_threads(threads)
