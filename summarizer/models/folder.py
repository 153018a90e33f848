"""A model's two files, read and checked without torch. See docs/research/models.md."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from summarizer.atomic import write_atomically
from summarizer.errors import InputError
from summarizer.text.language import Language

FORMAT, HOUSE_WORDS_FORMAT, NETWORKS_FORMAT, LATEST_FORMAT = 1, 2, 3, 4
"""A model is written in the lowest format that can hold it."""
PRETRAINED, SERVED = "hf", "openai"
"""The kinds of model in format 4. Every other kind is one of our own networks."""
MANIFEST, WEIGHTS = "model.json", "weights.safetensors"
STARTER = Path(__file__).parent.parent / "starter"
ENGLISH_STARTER = STARTER / "english"


@dataclass(frozen=True)
class ModelFiles:
    manifest: bytes
    weights: bytes
    origin: str = "model"
    """Where the files came from, for error messages."""

    @classmethod
    def describing(cls, weights: bytes, description: dict[str, Any]) -> "ModelFiles":
        head = {"format": FORMAT, "weights_sha256": hashlib.sha256(weights).hexdigest()}
        lines = [
            f" {json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}"
            for name, value in (head | description).items()
        ]
        return cls(("{\n" + ",\n".join(lines) + "\n}\n").encode(), weights)

    @property
    def checksum(self) -> str:
        """Identify the model by a hash of its manifest, which holds the weights' hash."""
        return hashlib.sha256(json.dumps(self.description, sort_keys=True).encode()).hexdigest()

    @property
    def kind(self) -> str:
        return str(self.description.get("kind"))

    @property
    def language(self) -> Language:
        if (code := self.description.get("language")) not in list(Language):
            raise self.error(MANIFEST, f"unknown language {code!r}. Upgrade Tanzaku.")
        return Language(code)

    @cached_property
    def description(self) -> dict[str, Any]:
        return self.verify()

    def verify(self) -> dict[str, Any]:
        """Check the format and the weights' checksum, and return the manifest."""
        try:
            found = json.loads(self.manifest)
        except json.JSONDecodeError as error:
            place = f"{MANIFEST}, line {error.lineno}"
            raise self.error(place, f"not valid JSON ({error.msg}).") from error
        except UnicodeDecodeError as error:
            raise self.error(MANIFEST, "not UTF-8 text.") from error
        if not isinstance(found, dict) or not isinstance(found.get("format"), int):
            raise self.error(MANIFEST, 'not a Tanzaku model: there is no "format" number.')
        if found["format"] not in range(FORMAT, LATEST_FORMAT + 1):
            raise self.error(
                MANIFEST,
                f"the format is {found['format']!r}, but this release reads formats up to "
                f"{LATEST_FORMAT}. Upgrade Tanzaku.",
            )
        if found.get("weights_sha256") != hashlib.sha256(self.weights).hexdigest():
            raise self.error(
                WEIGHTS, f"damaged: its checksum differs from {MANIFEST}. Copy the folder again."
            )
        return found

    def error(self, place: str, problem: str) -> InputError:
        return InputError(f"{self.origin}/{place}: {problem}")


def read_folder(folder: Path) -> ModelFiles:
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder. Give the --out folder of a finished training.")
    try:
        manifest, weights = ((folder / name).read_bytes() for name in (MANIFEST, WEIGHTS))
    except OSError as error:
        raise InputError(
            f"{error.filename}: cannot be read ({error.strerror}). "
            f"A finished model has {MANIFEST} and {WEIGHTS}."
        ) from error
    return ModelFiles(manifest, weights, str(folder))


def write_folder(files: ModelFiles, folder: Path) -> None:
    write_atomically(folder / WEIGHTS, files.weights)
    write_atomically(folder / MANIFEST, files.manifest)  # Last: it marks the model as finished.
