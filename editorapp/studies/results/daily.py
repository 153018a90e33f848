"""Descriptive statistics of daily work. It is not randomised, so nothing here is compared."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby
from statistics import fmean, median
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.desk.models import RATINGS, Claim, Edit, Purpose

_TIMES = ("edit_seconds", "waiting_seconds", "rating_seconds")
_PERIODS = {1: _("Today"), 7: _("Last 7 days"), 30: _("Last 30 days")}


def daily_edits(first: date | None, last: date | None) -> QuerySet[Edit]:
    """Return the daily edits started from `first` to `last` inclusive, in the desk's time zone."""
    edits = Edit.objects.filter(purpose=Purpose.DAILY)
    if first:
        edits = edits.filter(started_at__date__gte=first)
    if last:
        edits = edits.filter(started_at__date__lte=last)
    return edits


@dataclass
class DailyTotals:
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
        """Return the mean and the count of each of `RATINGS`."""
        return [(fmean(given) if given else None, len(given)) for given in self._ratings.values()]


def daily_report(
    first: date | None, last: date | None
) -> dict[str, list[tuple[Any, str, DailyTotals]]]:
    """Return three tables of (group, slot, totals): for the whole range, by week, and by model."""
    tables: dict[str, dict[tuple[Any, int, str], DailyTotals]] = {
        name: defaultdict(DailyTotals) for name in ("slots", "weeks", "models")
    }
    names = ("started_at", "state", "slot_order", "claim__origin", "slot__limit", "slot__name")
    edits = daily_edits(first, last).values(*names, "draft__model_version__name", *_TIMES, *RATINGS)
    for edit in edits.iterator():
        day = timezone.localdate(edit["started_at"])
        limit, slot = edit["slot__limit"], edit["slot__name"]
        tables["slots"]["", limit, slot].add(edit)
        tables["weeks"][day - timedelta(days=day.weekday()), limit, slot].add(edit)
        tables["models"][edit["draft__model_version__name"] or "", limit, slot].add(edit)
    return {
        name: [(group, slot, table[group, limit, slot]) for group, limit, slot in sorted(table)]
        for name, table in tables.items()
    }


def own_figures(editor: User) -> list[dict[str, Any]]:
    """Return one row for each period and slot with submitted work."""
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    submitted = daily_edits(None, None).filter(claim__editor=editor, state=Edit.State.SUBMITTED)
    rows = []
    for days, period in _PERIODS.items():
        edits = submitted.filter(claim__submitted_at__gte=midnight - timedelta(days=days - 1))
        values = edits.order_by("slot__limit", "slot_id").values_list(
            "slot__name", "edit_seconds", "text", "draft__text", named=True
        )
        for slot, group in groupby(values, key=lambda edit: edit.slot__name):
            of_slot = list(group)
            seconds = [edit.edit_seconds for edit in of_slot]
            row = {
                "period": period,
                "slot": slot,
                "count": len(seconds),
                "median_seconds": median(seconds),
                "minutes": sum(seconds) / 60,
                "unchanged": sum(edit.text == edit.draft__text for edit in of_slot),
            }
            rows.append(row)
    return rows
