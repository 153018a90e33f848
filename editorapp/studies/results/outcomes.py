"""What became of the drafts of daily work, and of its warnings. docs/timings.md defines each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from django.db.models import Case, Q, When

from editorapp.desk.models import Claim, Edit

_IS_FROM_DRAFT = Q(
    claim__origin=Claim.Origin.NEW, state=Edit.State.SUBMITTED, edit_distance__isnull=False
)
IS_UNDECIDED = Q(claim__review__in=(Claim.Review.PENDING, Claim.Review.TAKEN_BACK))


def published_unchanged(is_undecided: Q = IS_UNDECIDED) -> Case:
    """Return 1 or 0 for a first submission that began from a draft, unless it awaits review."""
    is_unchanged = Q(edit_distance=0, publication_seconds__isnull=False)
    return Case(
        When(is_undecided, then=None),
        When(_IS_FROM_DRAFT & is_unchanged, then=1),
        When(_IS_FROM_DRAFT, then=0),
    )


OUTCOME_COLUMNS = (
    published_unchanged(),
    Case(When(_IS_FROM_DRAFT, then="edit_distance")),
    "publication_seconds",
    "warnings_shown",
    "warnings_acted_on",
)


@dataclass
class Mean:
    total: float = 0
    count: int = 0

    @classmethod
    def of(cls, values: Iterable[float | None]) -> "Mean":
        known = [value for value in values if value is not None]
        return cls(sum(known), len(known))

    def __add__(self, other: "Mean") -> "Mean":
        return Mean(self.total + other.total, self.count + other.count)

    def figure(self, scale: float = 1) -> tuple[float | None, int]:
        return (scale * self.total / self.count if self.count else None), self.count


@dataclass
class Outcomes:
    unchanged: Mean = field(default_factory=Mean)
    distance: Mean = field(default_factory=Mean)
    publication_seconds: list[float] = field(default_factory=list)
    warned: Mean = field(default_factory=Mean)
    acted_on: Mean = field(default_factory=Mean)

    @classmethod
    def of(cls, columns: Sequence[tuple[Any, ...]]) -> "Outcomes":
        """Sum up some edits' `OUTCOME_COLUMNS`."""
        unchanged, distances, seconds, shown, acted_on = columns
        # Only a submitted edit has both counts.
        shown_counts = [n for n, acted in zip(shown, acted_on, strict=True) if acted is not None]
        return cls(
            unchanged=Mean.of(unchanged),
            distance=Mean.of(distances),
            publication_seconds=[value for value in seconds if value is not None],
            warned=Mean.of(map(bool, shown_counts)),
            acted_on=Mean(sum(filter(None, acted_on)), sum(shown_counts)),
        )

    def add(self, other: "Outcomes") -> None:
        self.unchanged += other.unchanged
        self.distance += other.distance
        self.publication_seconds += other.publication_seconds
        self.warned += other.warned
        self.acted_on += other.acted_on

    @property
    def figures(self) -> list[tuple[float | None, int]]:
        """Return each figure of `outcome_plots.MEASURES`, with the number that it rests on."""
        seconds = self.publication_seconds
        return [
            self.unchanged.figure(100),
            self.distance.figure(),
            (median(seconds) / 60 if seconds else None, len(seconds)),
            self.warned.figure(100),
            self.acted_on.figure(100),
        ]
