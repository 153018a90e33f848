"""Descriptive statistics of daily work. It is not randomised, so nothing here is compared."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from operator import add
from statistics import median
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import LessThan
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.desk.models import ENDED_AT, RATINGS, Claim, Edit, Purpose
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.drafting.models.versions import model_label
from editorapp.studies.results.outcomes import OUTCOME_COLUMNS, Mean, Outcomes

_PERIODS = {1: _("Today"), 7: _("Last 7 days"), 30: _("Last 30 days")}
_FIRST_DAY, _LAST_DAY = date(1000, 1, 1), date(9000, 1, 1)  # Safe in any time zone.
_DAY = timedelta(days=1)
_MAX_WEEKS_BY_DAY = 14
"""Any three months. More days than that could not be told apart in a plot."""
Columns = list[tuple[Any, ...]]


def daily_edits(first: date | None, last: date | None) -> QuerySet[Edit]:
    """Return the daily edits that ended from `first` to `last` inclusive, in the desk's time zone.

    One that is still open counts for today, so a past day never gains or loses an edit.
    """
    edits = Edit.objects.filter(purpose=Purpose.DAILY)
    if not (first or last):
        return edits
    first, last = first or _FIRST_DAY, last or _LAST_DAY
    in_range = Q(ended_at__gte=start_of(first), ended_at__lt=start_of(last) + _DAY)
    if first <= timezone.localdate() <= last:
        in_range |= Q(ended_at=None)
    return edits.filter(claim__in=Claim.objects.alias(ended_at=ENDED_AT).filter(in_range))


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(min(max(day, _FIRST_DAY), _LAST_DAY), time()))


@dataclass
class DailyTotals:
    """The figures of some edits. The timings and an editor's own figures both use them."""

    states: Counter[str] = field(default_factory=Counter)
    unchanged: int = 0
    minutes: float = 0
    _seconds: list[float] = field(default_factory=list)
    _scores: list[Mean] = field(default_factory=lambda: [Mean() for _name in RATINGS])
    outcomes: Outcomes = field(default_factory=Outcomes)

    @classmethod
    def of(cls, columns: Columns) -> "DailyTotals":
        states, distances, totals, timed, *rest = columns
        return cls(
            states=Counter(states),
            unchanged=distances.count(0),
            minutes=sum(totals) / 60,
            _seconds=[seconds for seconds in timed if seconds is not None],
            _scores=[Mean.of(scores) for scores in rest[: len(RATINGS)]],
            outcomes=Outcomes.of(rest[len(RATINGS) :]),
        )

    def add(self, other: "DailyTotals") -> None:
        self.states.update(other.states)
        self.unchanged += other.unchanged
        self.minutes += other.minutes
        self._seconds += other._seconds
        self._scores = list(map(add, self._scores, other._scores))
        self.outcomes.add(other.outcomes)

    @property
    def hours(self) -> float:
        return self.minutes / 60

    @property
    def median_seconds(self) -> float | None:
        return median(self._seconds) if self._seconds else None

    @property
    def ratings(self) -> list[tuple[float | None, int]]:
        """Return the mean and the count of each of `RATINGS`."""
        return [mean.figure() for mean in self._scores]


Table = list[tuple[Any, str, DailyTotals]]


def daily_report(first: date | None, last: date | None) -> dict[str, Table]:
    """Return tables of (group, slot, totals): for the whole range, and by day, week and model.

    The table by day is empty for a range of more than three months.
    """
    tables: dict[str, dict[tuple[Any, int], DailyTotals]] = {
        name: defaultdict(DailyTotals) for name in ("slots", "days", "weeks", "models")
    }
    model_names = dict(ModelVersion.objects.values_list("pk", "name"))
    weeks = list(_weeks(first, last))
    is_by_day = len(weeks) <= _MAX_WEEKS_BY_DAY
    for monday, start, end in weeks:
        days = [start + n * _DAY for n in range((end - start).days + 1)] if is_by_day else [start]
        for day, slot, model, totals in _grouped(daily_edits(start, end), days):
            tables["slots"]["", slot].add(totals)
            tables["weeks"][monday, slot].add(totals)
            tables["models"][model_names.get(model, ""), slot].add(totals)
            if is_by_day:
                tables["days"][day, slot].add(totals)
    report = {name: _rows(table) for name, table in tables.items()}
    labels = {name: model_label(pk, name) for pk, name in model_names.items()}
    report["models"] = [(labels.get(name, ""), slot, row) for name, slot, row in report["models"]]
    return report


def own_figures(editor: User) -> Table:
    """Return (period, slot, totals) for each period and slot in which the editor has worked."""
    today = timezone.localdate()
    table: dict[tuple[int, int], DailyTotals] = defaultdict(DailyTotals)
    for days in _PERIODS:
        edits = daily_edits(today - (days - 1) * _DAY, today).filter(claim__editor=editor)
        for _day, slot, _model, totals in _grouped(edits, [today]):
            table[days, slot].add(totals)
    return [(_PERIODS[days], slot, totals) for days, slot, totals in _rows(table)]


def _weeks(first: date | None, last: date | None) -> Iterator[tuple[date, date, date]]:
    """Yield each week's Monday, and its first and last day in the range, while the desk was used.

    Asking week by week is far quicker than converting every edit's time to a local date.
    """
    today = timezone.localdate()
    ended = Claim.objects.annotate(end=ENDED_AT).filter(end__isnull=False).order_by("end")
    earliest = ended.values_list("end", flat=True).first()
    start = max(first or date.min, timezone.localdate(earliest) if earliest else today)
    last = min(last or today, today)
    while start <= last:
        monday = start - start.weekday() * _DAY
        yield monday, start, min(last, monday + 6 * _DAY)
        start = monday + 7 * _DAY


def _grouped(
    edits: QuerySet[Edit], days: list[date]
) -> Iterator[tuple[date, int, int, DailyTotals]]:
    """Yield the totals of each day, slot and model. The last day takes the edits left over."""
    ended_at = Coalesce("claim__submitted_at", "claim__finished_at")
    ends = [When(LessThan(ended_at, start_of(day)), then=n) for n, day in enumerate(days[1:])]
    is_submitted = Q(state=Edit.State.SUBMITTED)
    # A correction is another kind of work, and a slot that never had the focus has no time.
    is_timed = is_submitted & Q(claim__origin=Claim.Origin.NEW, slot_order__isnull=False)
    rows = edits.values_list(
        Case(*ends, default=len(ends)),
        "slot",
        "draft__model_version",
        "state",
        Case(When(is_submitted, then="edit_distance")),
        F("edit_seconds") + F("waiting_seconds") + F("rating_seconds"),
        Case(When(is_timed, then="edit_seconds")),
        *RATINGS,
        *OUTCOME_COLUMNS,
    )
    groups = defaultdict(list)
    for row in rows:
        groups[row[:3]].append(row)
    for (day, slot, model), group in groups.items():
        yield days[day], slot, model, DailyTotals.of(list(zip(*group, strict=True))[3:])


def _rows(table: dict[tuple[Any, int], DailyTotals]) -> Table:
    slots = Slot.objects.in_bulk()
    keys = sorted(table, key=lambda key: (key[0], slots[key[1]].limit, slots[key[1]].name))
    return [(group, slots[slot].name, table[group, slot]) for group, slot in keys]
