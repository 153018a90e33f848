"""Daily work, described. Nothing was assigned at random, so nothing here is compared."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from statistics import fmean, median
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from editorapp.desk.models import RATINGS, Claim, Edit, Purpose

_TIMES = ("edit_seconds", "waiting_seconds", "rating_seconds")


def daily_edits(first: date | None, last: date | None) -> QuerySet[Edit]:
    """Those started on these days of the desk's time zone, both ends included."""
    edits = Edit.objects.filter(purpose=Purpose.DAILY)
    if first:
        edits = edits.filter(started_at__date__gte=first)
    if last:
        edits = edits.filter(started_at__date__lte=last)
    return edits


@dataclass
class Tally:
    states: Counter[str] = field(default_factory=Counter)
    hours: float = 0
    _seconds: list[float] = field(default_factory=list)
    _ratings: dict[str, list[int]] = field(default_factory=lambda: {n: [] for n in RATINGS})

    def add(self, edit: dict[str, Any]) -> None:
        self.states[edit["state"]] += 1
        self.hours += sum(edit[name] for name in _TIMES) / 3600
        # A correction is another kind of work, and a slot that never had the focus has no time.
        is_first = edit["claim__origin"] == Claim.Origin.NEW
        if edit["state"] == Edit.State.SUBMITTED and is_first and edit["slot_order"]:
            self._seconds.append(edit["edit_seconds"])
        for name, scores in self._ratings.items():
            if edit[name]:
                scores.append(edit[name])

    @property
    def median_seconds(self) -> float | None:
        return median(self._seconds) if self._seconds else None

    @property
    def ratings(self) -> list[tuple[float | None, int]]:
        """The mean and the number of each of `RATINGS`."""
        return [(fmean(given) if given else None, len(given)) for given in self._ratings.values()]


def report(first: date | None, last: date | None) -> dict[str, list[tuple[Any, str, Tally]]]:
    """Rows of group, slot and figures: for the whole range, by week, and by model version."""
    tables: dict[str, dict[tuple[Any, int, str], Tally]] = {
        name: defaultdict(Tally) for name in ("slots", "weeks", "models")
    }
    names = ("started_at", "state", "slot_order", "claim__origin", "slot__limit", "slot__name")
    edits = daily_edits(first, last).values(*names, "draft__model_version__name", *_TIMES, *RATINGS)
    for edit in edits.iterator():
        day = timezone.localdate(edit["started_at"])
        groups = ("", day - timedelta(days=day.weekday()), edit["draft__model_version__name"] or "")
        for table, group in zip(tables.values(), groups, strict=True):
            table[group, edit["slot__limit"], edit["slot__name"]].add(edit)
    return {
        name: [(group, slot, table[group, limit, slot]) for group, limit, slot in sorted(table)]
        for name, table in tables.items()
    }
