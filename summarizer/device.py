"""Where tensors live."""

import ctypes
import gc
from contextlib import suppress

import torch


def best_device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    torch.backends.cudnn.allow_tf32 = False  # Or an LSTM's sums would differ from the CPU's.
    return torch.device("cuda")


def has_bfloat16() -> bool:
    """Whether the CPU has instructions for it. Without them it is slower than float32."""
    found: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(found.get("avx512_bf16") or found.get("amx_bf16"))


def device_name(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else device.type


def free_memory() -> None:
    """Hands back what torch and the allocator have kept, which other processes may need."""
    gc.collect()
    torch.cuda.empty_cache()
    with suppress(AttributeError, OSError, TypeError):  # Only glibc has it.
        ctypes.CDLL(None).malloc_trim(0)
