"""What the verifier says of a text. Nothing here imports torch."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol, runtime_checkable

from summarizer.checks.findings import Finding
from summarizer.corpus import Article


class Verdict(StrEnum):
    """A judgement of one text. Stored weights depend on this order."""

    GOOD = "good"
    WRONG = "wrong"
    GARBLED = "garbled"
    WEAK = "weak"


class Assessment(NamedTuple):
    """The probability of each verdict, and the warnings that they call for."""

    good: float
    wrong: float
    garbled: float
    weak: float
    findings: tuple[Finding, ...] = ()

    @property
    def cost(self) -> float:
        """Return the expected harm of showing the text, from 0 to 2. Wrong counts double."""
        return 2 * self.wrong + self.garbled + self.weak


class Assessor(Protocol):
    """What drafting, training and the gate ask of a verifier."""

    def assess(self, article: Article, texts: Sequence[str]) -> list[Assessment]: ...


@runtime_checkable
class BulkAssessor(Assessor, Protocol):
    """A verifier that can read many articles in one batch."""

    @property
    def works_in_bulk(self) -> bool:
        """Return whether that is faster than one by one, as it is on a GPU."""
        ...

    def assess_each(
        self, requests: Sequence[tuple[Article, Sequence[str]]]
    ) -> list[list[Assessment]]: ...
