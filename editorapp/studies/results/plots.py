"""The geometry of the plots of studies and timings. A template draws them as SVG."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import pairwise
from math import ceil, floor, log, log10
from random import Random
from statistics import median
from typing import Any

from django.utils.translation import gettext as _

from editorapp.studies.statistics.comparison import TIME, Interval, Observation

N_MARKERS = 4
_LEFT, _RIGHT, _TOP, _BOTTOM_MARGIN = 110, 484, 10, 42
_MAX_DOTS_PER_CONDITION = 400  # More would only hide each other.
_RATIO_TICKS = (0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10, 100)
_MIN_TICK_GAP = 28


@dataclass
class Plot:
    bottom: int
    x_label: str
    y_label: str = ""
    left: int = _LEFT
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    y_ticks: list[tuple[float, str]] = field(default_factory=list)
    dots: list[tuple[float, float, int]] = field(default_factory=list)  # x, y, marker
    lines: list[tuple[float, float, float, float, str]] = field(default_factory=list)  # ends, class

    @property
    def height(self) -> int:
        return self.bottom + (_BOTTOM_MARGIN if self.x_label else _BOTTOM_MARGIN // 2)


def times_by_condition(edits: Sequence[Observation], conditions: Sequence[str]) -> Plot:
    """Lay out a strip plot of each condition's times."""
    plot = Plot(_TOP + 70 * len(conditions), _("Seconds (the bar is the median)"))
    rng = Random(0)
    x, plot.x_ticks = _log_axis([edit.outcomes[TIME] for edit in edits], _LEFT, _RIGHT)
    for row, condition in enumerate(conditions):
        y = _TOP + 70 * row + 35
        plot.y_ticks.append((y, condition))
        if times := [edit.outcomes[TIME] for edit in edits if edit.condition == condition]:
            shown = times[:: ceil(len(times) / _MAX_DOTS_PER_CONDITION)]
            plot.dots += [(x(time), y + rng.uniform(-18, 18), row % N_MARKERS) for time in shown]
            plot.lines.append((x(median(times)), y - 27, x(median(times)), y + 27, "strong"))
    return plot


def editors_ratios(ratios: dict[str, float], overall: Interval | None, series: int) -> Plot:
    """Lay out a forest plot of each editor's time ratio, with the overall ratio last."""
    rows = list(ratios.items())
    if overall:
        rows.append((_("All"), overall.value))
    plot = Plot(_TOP + 20 * len(rows), _("Time ratio (the bar is its interval)"))
    values = [1, *ratios.values(), *(overall or ())]
    x, plot.x_ticks = _log_axis(values, _LEFT, _RIGHT, _RATIO_TICKS)
    plot.lines.append((x(1), _TOP, x(1), plot.bottom, "reference"))
    for row, (label, ratio) in enumerate(rows):
        y = _TOP + 20 * row + 10
        plot.y_ticks.append((y, label))
        plot.dots.append((x(ratio), y, series % N_MARKERS))
    if overall:
        plot.lines.append((x(overall.low), y, x(overall.high), y, "strong"))
    return plot


def time_against_excess(points: Sequence[Sequence[tuple[float, float]]]) -> Plot | None:
    """Lay out a scatter plot of each condition's (draft length minus limit, seconds) pairs."""
    if not any(points):
        return None
    plot = Plot(220, _("Length of the draft, less the limit"), _("Seconds"), left=60)
    excesses = [excess for series in points for excess, time in series]
    times = [time for series in points for excess, time in series]
    low, high = floor(min(0, *excesses)) - 1, ceil(max(0, *excesses)) + 1
    x = _linear_scale(low, high, plot.left, _RIGHT)
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100, 1000) if high - low <= 12 * step)
    plot.x_ticks = [(x(n), f"{n:+}" if n else "0") for n in range(low, high + 1) if n % step == 0]
    y, plot.y_ticks = _log_axis(times, plot.bottom, _TOP)
    plot.lines.append((x(0), _TOP, x(0), plot.bottom, "reference"))
    rng = Random(0)
    for number, series in enumerate(points):
        for excess, time in series[:: ceil(len(series) / _MAX_DOTS_PER_CONDITION) or 1]:
            plot.dots.append((x(excess) + rng.uniform(-3, 3), y(time), number % N_MARKERS))
    return plot


def values_by_day(series: Sequence[dict[date, float]]) -> Plot:
    """Lay out a line for each series, over the days that any of them has."""
    plot = Plot(170, "", left=50)
    days = [day for points in series for day in points]
    first, span = min(days), (max(days) - min(days)).days
    margin = max(0.5, span / 30)
    x = _linear_scale(-margin, span + margin, plot.left, _RIGHT)
    label = "%Y-%m-%d" if span > 180 else "%m-%d"
    for n in range(0, span + 1, span // 5 + 1):
        plot.x_ticks.append((x(n), f"{first + timedelta(days=n):{label}}"))
    y, plot.y_ticks = _axis_from_zero(series, plot.bottom, _TOP)
    for marker, points in enumerate(series):
        places = [(x((day - first).days), y(value)) for day, value in sorted(points.items())]
        plot.dots += [(*place, marker) for place in places]
        plot.lines += [(*start, *end, "trend") for start, end in pairwise(places)]
    return plot


def values_by_model(series: Sequence[dict[str, float]]) -> Plot:
    """Lay out a dot plot with a row for each model, and in it a dot for each series."""
    models = sorted({model for points in series for model in points}, key=_natural_order)
    height = 12 + 5 * len(series)
    plot = Plot(_TOP + height * len(models), "")
    x, plot.x_ticks = _axis_from_zero(series, _LEFT, _RIGHT - 10)
    for row, model in enumerate(models):
        y = _TOP + height * (row + 0.5)
        plot.y_ticks.append((y, model or _("No draft")))
        for marker, points in enumerate(series):
            if model in points:
                offset = 5 * (marker - (len(series) - 1) / 2)  # Equal values must not hide.
                plot.dots.append((x(points[model]), y + offset, marker))
    return plot


def _axis_from_zero(
    series: Sequence[dict[Any, float]], start: float, end: float
) -> tuple[Callable[[float], float], list[tuple[float, str]]]:
    """Return a linear scale from zero that holds the values, and its round ticks."""
    high = max(1, *(value for points in series for value in points.values()))
    power = 10.0 ** floor(log10(high / 5))
    step = next(n * power for n in (1, 2, 5, 10) if high <= 5 * n * power)
    steps = ceil(high / step)
    scale = _linear_scale(0, steps * step, start, end)
    return scale, [(scale(n * step), f"{n * step:g}") for n in range(steps + 1)]


def _linear_scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (value - low) / (high - low) * (end - start)


def _log_axis(
    values: Sequence[float], start: float, end: float, marks: Iterable[float] = ()
) -> tuple[Callable[[float], float], list[tuple[float, str]]]:
    """Return a log scale that holds the values, and its ticks. Where they crowd, 1 is preferred."""
    low, high = min(values) / 1.6, max(values) * 1.6
    linear = _linear_scale(log(low), log(high), start, end)
    powers = range(floor(log10(low)), ceil(log10(high)))
    steps = (1, 2, 5) if high / low < 1000 else (1,)
    marks = marks or [step * 10.0**power for power in powers for step in steps]
    ticks: list[tuple[float, str]] = []
    for mark in sorted((m for m in marks if low <= m <= high), key=lambda mark: abs(log(mark))):
        if all(abs(linear(log(mark)) - place) >= _MIN_TICK_GAP for place, _ in ticks):
            ticks.append((linear(log(mark)), f"{mark:g}"))
    return lambda value: linear(log(value)), ticks


def _natural_order(label: str) -> str:
    """Return a sort key that puts v9 before v10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(10), label)
