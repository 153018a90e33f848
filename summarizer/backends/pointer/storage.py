"""Between a network and its files."""

from dataclasses import asdict
from typing import Any

import safetensors.torch
import torch

from summarizer.backends.pointer.networks.architecture import Architecture, Kind
from summarizer.backends.pointer.networks.kinds import build
from summarizer.backends.pointer.networks.network import Network
from summarizer.backends.pointer.vocabulary import Vocabulary
from summarizer.models.folder import (
    FORMAT,
    HOUSE_WORDS_FORMAT,
    MANIFEST,
    NETWORKS_FORMAT,
    WEIGHTS,
    ModelFiles,
)
from summarizer.text.house_words import HouseWord
from summarizer.text.language import Language
from summarizer.text.words import Word


def to_files(model: Network, record: dict[str, Any]) -> ModelFiles:
    """Serialise a network. Weights are stored at half precision, and run at full precision."""
    weights = {name: tensor.half().cpu() for name, tensor in model.state_dict().items()}
    architecture, vocabulary = model.architecture, asdict(model.vocabulary)
    description: dict[str, Any] = {
        "kind": architecture.kind,
        "language": vocabulary.pop("language"),
        "architecture": {k: v for k, v in architecture.recorded().items() if k != "kind"},
        **record,
        "vocabulary": vocabulary | {"patterns": []},  # The formats have this key; nothing reads it.
    }
    if not architecture.fits_format_1 or description["language"] != Language.JAPANESE:
        description["format"] = NETWORKS_FORMAT
    elif model.vocabulary.house_words:
        description["format"] = HOUSE_WORDS_FORMAT
    else:
        del description["vocabulary"]["house_words"]
    return ModelFiles.describing(safetensors.torch.save(weights), description)


def from_files(files: ModelFiles, device: torch.device) -> Network:
    description = files.description
    try:
        if description["kind"] not in list(Kind):
            raise files.error(MANIFEST, f"unknown kind {description['kind']!r}. Upgrade Tanzaku.")
        stored = description["vocabulary"]
        generated = [Word(*_strings(word)) for word in stored["generated"]]
        house_words = [] if description["format"] == FORMAT else stored["house_words"]
        vocabulary = Vocabulary(
            _strings(stored["words"]),
            _strings(stored["tags"]),
            generated,
            [HouseWord(*_strings(word)) for word in house_words],
            files.language,
        )
        architecture = Architecture(**description["architecture"], kind=description["kind"])
        model = build(architecture, vocabulary)
    except KeyError as error:
        raise files.error(MANIFEST, f"{error} is missing.") from error
    except (TypeError, ValueError, RuntimeError) as error:
        raise files.error(MANIFEST, f"invalid architecture or vocabulary ({error}).") from error
    try:
        model.load_state_dict(safetensors.torch.load(files.weights))
    except (safetensors.SafetensorError, RuntimeError) as error:
        cause = str(error).splitlines()[-1].strip()
        raise files.error(WEIGHTS, f"does not match {MANIFEST} ({cause})") from error
    return model.to(device).eval()


def _strings(values: object) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(v, str) and v for v in values):
        raise ValueError(f"expected a list of texts, not {str(values)[:40]}")
    return values
