"""Everything that decides what a training run produces, apart from its data."""

from dataclasses import dataclass, field
from enum import StrEnum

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


PRESETS = {
    "starter": Settings(),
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
