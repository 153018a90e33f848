"""The tuned numbers that choose a draft. A model's manifest has its own, under `decoding`."""

import math
from dataclasses import asdict, dataclass, fields
from typing import Self

from summarizer.models.folder import MANIFEST, ModelFiles


@dataclass(frozen=True)
class DecodingWeights:
    """The weights that rank candidates.

    The defaults serve old manifests, so they must not change.
    """

    beam_size: int = 8

    # Added to or taken from a candidate's log-probability.
    per_character: float = 0
    per_repeated_word: float = 3
    per_foreign_word: float = 3
    per_cut_loanword: float = 3
    per_lost_qualifier: float = 8

    # The vote among candidates (minimum Bayes risk).
    temperature: float = 2
    word_agreement: float = 120
    edit_agreement: float = 120

    # With a verifier. These are added to its cost, which runs from 0 to 2.
    per_rank: float = 0.002
    per_unused_limit: float = 0.1
    good_enough: float = 0.15
    """The search stops at a candidate whose total is below this."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int | float) or not math.isfinite(value):
                raise ValueError(f"{field.name} must be a number")
        if not isinstance(self.beam_size, int) or self.beam_size < 1 or self.temperature <= 0:
            raise ValueError("beam_size must be a positive whole number, and temperature positive")

    @classmethod
    def default(cls, *, knows_limits: bool) -> Self:
        """Return the defaults for a model.

        One that only knows exact lengths tries several, so it gets a smaller beam for each.
        """
        if knows_limits:
            return cls()
        return cls(beam_size=5, per_character=0.15, temperature=4, edit_agreement=0)

    @classmethod
    def of(cls, files: ModelFiles, *, knows_limits: bool) -> Self:
        try:
            stored = files.description.get("decoding", {})
            return cls(**asdict(cls.default(knows_limits=knows_limits)) | stored)
        except (TypeError, ValueError) as error:
            raise files.error(MANIFEST, f'invalid "decoding" ({error}).') from error
