"""Where tensors live."""

import gc

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_name(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else device.type


def free_memory() -> None:
    """Hands what torch has cached back to the GPU, which other processes may share."""
    gc.collect()
    torch.cuda.empty_cache()
