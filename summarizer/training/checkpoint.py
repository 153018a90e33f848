"""The state of an unfinished run, in one safetensors file."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.torch
from torch import Tensor, nn
from torch.optim import Optimizer

from summarizer.atomic import write_atomically
from summarizer.errors import InputError

CHECKPOINT = "checkpoint.safetensors"
_FORMAT = "1"


class UnusableFolderError(InputError):
    """The output folder holds something that this run cannot resume from."""


@dataclass
class TrainingState:
    fingerprint: str
    """A hash of the settings and data. Only the same run may resume from here."""
    step: int = 0
    valid_losses: list[float] = field(default_factory=list)


def save_checkpoint(
    path: Path, progress: TrainingState, model: nn.Module, optimizers: dict[str, Optimizer]
) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for stage, optimizer in optimizers.items():
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{stage}/{index}/{name}": tensor for name, tensor in state.items()}
    # Cloned, because the weights of an LSTM share one buffer on CUDA.
    tensors = {name: tensor.cpu().clone() for name, tensor in tensors.items()}
    metadata = {"format": _FORMAT, "progress": json.dumps(asdict(progress))}
    write_atomically(path, safetensors.torch.save(tensors, metadata))


def load_checkpoint(
    path: Path, fingerprint: str, model: nn.Module, optimizers: dict[str, Optimizer]
) -> TrainingState:
    parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            if metadata["format"] != _FORMAT:
                raise InputError(f"{path}: written by a newer release. Upgrade Tanzaku.")
            progress = TrainingState(**json.loads(metadata["progress"]))
            for key in file.keys():  # noqa: SIM118 (not a dict)
                part, name = key.split("/", 1)
                parts[part][name] = file.get_tensor(key).clone()
    except (safetensors.SafetensorError, OSError, KeyError, ValueError, TypeError) as error:
        raise UnusableFolderError(
            f"{path}: damaged ({error}). Delete it to train from the start."
        ) from error
    if progress.fingerprint != fingerprint:
        raise UnusableFolderError(
            f"{path}: belongs to a run with other data or settings. "
            "Repeat that run's command to resume it, or choose another --out."
        )
    model.load_state_dict(parts["model"])
    for stage, optimizer in optimizers.items():
        state: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in parts[stage].items():
            index, name = key.split("/")
            state[int(index)][name] = tensor
        optimizer.load_state_dict(optimizer.state_dict() | {"state": dict(state)})
    return progress
