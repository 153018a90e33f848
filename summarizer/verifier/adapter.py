"""An adapter's two files, read and checked without torch. See docs/research/models.md."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from summarizer.atomic import write_atomically
from summarizer.errors import InputError
from summarizer.verifier.base import Base

FORMAT = 1
MANIFEST, WEIGHTS = "verifier.json", "adapter.safetensors"
SHIPPED = Path(__file__).parent / "shipped"


@dataclass(frozen=True)
class Manifest:
    base: Base
    rank: int
    warn_above: float
    """A text gets a warning if P(wrong) + P(garbled) is higher than this."""
    training: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (isinstance(self.rank, int) and self.rank > 0 and 0 <= self.warn_above <= 1):
            raise ValueError("rank must be a positive whole number, and warn_above a probability")


@dataclass(frozen=True)
class Adapter:
    manifest: Manifest
    weights: bytes = field(repr=False)

    @classmethod
    def parse(cls, manifest: bytes, weights: bytes, origin: object) -> Self:
        try:
            fields = json.loads(manifest)
            if (number := fields.pop("format")) != FORMAT:
                raise InputError(
                    f"{origin}/{MANIFEST}: the format is {number!r}, but this release reads "
                    f"format {FORMAT}. Upgrade Tanzaku."
                )
            if fields.pop("weights_sha256") != hashlib.sha256(weights).hexdigest():
                raise InputError(
                    f"{origin}/{WEIGHTS}: damaged: its checksum differs from {MANIFEST}. "
                    "Copy the folder again."
                )
            return cls(Manifest(**fields | {"base": Base(**fields["base"])}), weights)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{origin}/{MANIFEST}: not a verifier's manifest ({error})."
            ) from error

    @property
    def manifest_json(self) -> bytes:
        head = {"format": FORMAT, "weights_sha256": hashlib.sha256(self.weights).hexdigest()}
        fields = head | asdict(self.manifest) | {"base": self.manifest.base._asdict()}
        return f"{json.dumps(fields, indent=1)}\n".encode()

    @property
    def version(self) -> str:
        """Return the name that drafts and studies know it by: a hash of weights and threshold."""
        return f"verifier-{hashlib.sha256(self.manifest_json).hexdigest()[:8]}"


def read_adapter(folder: Path = SHIPPED) -> Adapter:
    try:
        manifest, weights = ((folder / name).read_bytes() for name in (MANIFEST, WEIGHTS))
    except OSError as error:
        raise InputError(
            f"{error.filename}: cannot be read ({error.strerror}). "
            f"A verifier's folder has {MANIFEST} and {WEIGHTS}."
        ) from error
    return Adapter.parse(manifest, weights, folder)


def write_adapter(adapter: Adapter, folder: Path) -> None:
    write_atomically(folder / WEIGHTS, adapter.weights)
    write_atomically(folder / MANIFEST, adapter.manifest_json)
