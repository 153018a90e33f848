"""Everything that decides what a training run produces, apart from its data."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.text.language import Language


class Objective(StrEnum):
    MLE = "mle"
    MRT = "mrt"
    GOLC = "golc"


# A stage of training is one of these two, or an objective. Checkpoints store their names.
DENOISING, COVERAGE = "exercises", "coverage"
RISK_STAGES = (Objective.MRT, Objective.GOLC)


@dataclass(frozen=True)
class Settings:
    objective: Objective = Objective.GOLC
    seed: int = 0
    architecture: Architecture = field(default_factory=Architecture)
    least_seen: int = 4
    """A word is embedded if this many articles have it; in the papers' networks, so many uses."""
    most_generated: int = 200
    body_only: float = 0.2
    """The share of articles shown without their headline."""
    clip: float = 2.0

    exercise_epochs: int = 3
    """Passes over `denoising.py`, before the summaries."""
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

    # Older folders lack the rest, so each is recorded only when it is set.
    word_boost: float = 1
    """How much faster the words' own weights learn than the rest of the network."""
    most_steps: int | None = None
    """Of MLE. A large set of examples gets fewer epochs, but at least one."""
    language: Language = Language.JAPANESE
    constant_rate: bool = False
    """Otherwise the learning rate of MLE rises quickly, then falls to zero."""
    momentum: float = 0
    """If set, Nesterov's accelerated gradient takes the place of Adam."""
    bfloat16: bool = False
    """On a CPU that has it."""
    rewards_f: bool = False
    """GOLC rewards ROUGE's F in place of its recall, which padding can only raise."""
    faithfulness: float = 0
    """The weight of a verifier's verdict in the cost of MRT and GOLC."""

    def recorded(self) -> dict[str, Any]:
        values, usual = asdict(self), asdict(Settings())
        optional = list(values)[list(values).index("word_boost") :]
        kept = {k: v for k, v in values.items() if k not in optional or v != usual[k]}
        return kept | {"architecture": self.architecture.recorded()}
