"""What the search knows at one step."""

from typing import NamedTuple


class Hypothesis(NamedTuple):
    token_ids: tuple[int, ...] = ()
    text: str = ""
    """Its whole characters. A byte-level token may have begun one more."""
    log_prob: float = 0
    bank: int = 0
    """How far it has followed its guide. That costs probability, so each bank has places."""
    pending: int = 0
    """How many of its last tokens have yet to show as a whole character."""


class NextTokens(NamedTuple):
    """Log-probabilities of what follows one hypothesis."""

    likeliest: dict[int, float]
    """By token, in descending order."""
    end: float
    needed: dict[int, float]

    @property
    def first(self) -> tuple[int, float]:
        return next(iter(self.likeliest.items()))
