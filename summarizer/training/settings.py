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
    """How many articles must have a word for it to be embedded. The papers' networks count uses."""
    most_generated: int = 200
    body_only: float = 0.2
    """The share of articles shown without their headline."""
    clip: float = 2.0

    exercise_epochs: int = 3
    """Epochs of the denoising tasks, before the summaries."""
    epochs: int = 8
    batch: int = 16
    learning_rate: float = 2e-3
    weight_decay: float = 0.05

    risk_steps: int = 200
    """A maximum: MRT and GOLC also stop after one pass over the data."""
    risk_batch: int = 8
    risk_learning_rate: float = 3e-5
    samples: int = 10
    sharpness: float = 5e-3
    """The paper's gamma."""

    # Older folders lack the rest, so each is recorded only when it is set.
    word_boost: float = 1
    """How much faster the words' own weights learn than the rest of the network."""
    most_steps: int | None = None
    """The maximum number of MLE steps. A large data set gets fewer epochs, but at least one."""
    language: Language = Language.JAPANESE
    constant_rate: bool = False
    """If false, MLE's learning rate has a linear warm-up and decay."""
    momentum: float = 0
    """If set, Nesterov's accelerated gradient takes the place of Adam."""
    bfloat16: bool = False
    """Train in bfloat16 on a CPU that has it."""
    rewards_f: bool = False
    """GOLC rewards ROUGE's F in place of its recall, which padding can only raise."""
    faithfulness: float = 0
    """The weight of a verifier's verdict in the cost of MRT and GOLC."""
    risk_micro_batch: int | None = None
    """On a CPU, MRT and GOLC add up the gradients of this many articles at a time.

    A GPU reports that its memory is full, and then gets smaller pieces. A CPU's process is killed.
    """

    def recorded(self) -> dict[str, Any]:
        values, defaults = asdict(self), asdict(Settings())
        optional = list(values)[list(values).index("word_boost") :]
        kept = {k: v for k, v in values.items() if k not in optional or v != defaults[k]}
        return kept | {"architecture": self.architecture.recorded()}
