"""Everything that decides what a training run produces, apart from its data."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from summarizer.models.architecture import Architecture


class Objective(StrEnum):
    MLE = "mle"
    MRT = "mrt"
    GOLC = "golc"


@dataclass(frozen=True)
class Settings:
    objective: Objective = Objective.GOLC
    seed: int = 0
    architecture: Architecture = field(default_factory=Architecture)
    least_seen: int = 4
    """A word is embedded if this many articles have it."""
    most_generated: int = 200
    body_only: float = 0.2
    """The share of articles shown without their headline."""
    clip: float = 2.0

    exercise_epochs: int = 3
    """Passes over `exercises.py`, before the summaries."""
    epochs: int = 8
    batch: int = 16
    learning_rate: float = 2e-3
    weight_decay: float = 0.05

    risk_steps: int = 200
    """At most: MRT and GOLC stop after one pass over the data."""
    risk_batch: int = 8
    risk_learning_rate: float = 3e-5
    samples: int = 10
    sharpness: float = 5e-3
    """The paper's gamma."""

    # For continuing from a model. Older folders lack these, so they are recorded only when set.
    word_boost: float = 1
    """How much faster the words' own weights learn than the rest of the network."""
    most_steps: int | None = None
    """Of MLE. A large set of examples gets fewer epochs, but at least one."""

    def recorded(self) -> dict[str, Any]:
        unset = {"word_boost": 1, "most_steps": None}
        return {name: v for name, v in asdict(self).items() if (name, v) not in unset.items()}


PRESETS = {
    "starter": Settings(),
    # For continuing from a trained model, whose architecture is kept.
    "retrain": Settings(
        most_generated=50,
        exercise_epochs=0,
        epochs=6,
        most_steps=1000,
        learning_rate=1e-4,
        word_boost=30,
        weight_decay=0,
        risk_steps=100,
        risk_learning_rate=1e-5,
    ),
    # For trying the pipeline in seconds. Its drafts are poor.
    "tiny": Settings(
        architecture=Architecture(source_words=60, embedding=16, hidden=32, dropout=0.1),
        exercise_epochs=0,
        epochs=4,
        learning_rate=1e-2,
        risk_steps=10,
        samples=4,
    ),
}
