"""The geometry of the result page's plots. A template draws them as SVG."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log, log10
from random import Random
from statistics import median

from django.utils.translation import gettext as _

from editorapp.studies.statistics.comparison import TIME, Interval, Observation

WIDTH, _LEFT, _RIGHT, _TOP, _BELOW = 500, 110, 484, 10, 42
_MAX_DOTS = 400
"""For each condition. More would only hide each other."""
_RATIOS = (0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10, 100)
_TICK_GAP = 28
SHAPES = 4


@dataclass
class Plot:
    bottom: int
    x_label: str
    y_label: str = ""
    left: int = _LEFT
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    y_ticks: list[tuple[float, str]] = field(default_factory=list)
    dots: list[tuple[float, float, int]] = field(default_factory=list)
    """With the number of a shape."""
    lines: list[tuple[float, float, float, float, str]] = field(default_factory=list)
    """With the name of a style."""

    @property
    def height(self) -> int:
        return self.bottom + _BELOW


def times_by_condition(edits: Sequence[Observation], conditions: Sequence[str]) -> Plot:
    plot, jitter = (
        Plot(_TOP + 70 * len(conditions), _("Seconds (the bar is the median)")),
        Random(0),
    )
    x, plot.x_ticks = _log_axis([edit.values[TIME] for edit in edits], _LEFT, _RIGHT)
    for row, condition in enumerate(conditions):
        y, times = _TOP + 70 * row + 35, [e.values[TIME] for e in edits if e.condition == condition]
        plot.y_ticks.append((y, condition))
        shown = times[:: ceil(len(times) / _MAX_DOTS) or 1]
        plot.dots += [(x(time), y + jitter.uniform(-18, 18), row % SHAPES) for time in shown]
        if times:
            plot.lines.append((x(median(times)), y - 27, x(median(times)), y + 27, "strong"))
    return plot


def editors_ratios(ratios: dict[str, float], overall: Interval | None, series: int) -> Plot:
    rows = [*ratios.items(), *([(_("All"), overall.value)] if overall else [])]
    plot = Plot(_TOP + 20 * len(rows), _("Time ratio (the bar is its interval)"))
    x, plot.x_ticks = _log_axis([1, *ratios.values(), *(overall or ())], _LEFT, _RIGHT, _RATIOS)
    plot.lines.append((x(1), _TOP, x(1), plot.bottom, "reference"))
    for row, (label, ratio) in enumerate(rows):
        plot.y_ticks.append((_TOP + 20 * row + 10, label))
        plot.dots.append((x(ratio), _TOP + 20 * row + 10, series % SHAPES))
    if overall:
        y = plot.bottom - 10
        plot.lines.append((x(overall.low), y, x(overall.high), y, "strong"))
    return plot


def time_against_excess(points: Sequence[Sequence[tuple[float, float]]]) -> Plot | None:
    """`points` has, for each condition, each draft's length less the limit, and its time."""
    if not any(points):
        return None
    plot = Plot(220, _("Length of the draft, less the limit"), _("Seconds"), left=60)
    excesses, times = zip(*(point for series in points for point in series), strict=True)
    low, high = floor(min(0, *excesses)) - 1, ceil(max(0, *excesses)) + 1
    x, jitter = _scale(low, high, plot.left, _RIGHT), Random(0)
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100, 1000) if high - low <= 12 * step)
    plot.x_ticks = [(x(n), f"{n:+}" if n else "0") for n in range(low, high + 1) if n % step == 0]
    y, plot.y_ticks = _log_axis(times, plot.bottom, _TOP)
    plot.lines.append((x(0), _TOP, x(0), plot.bottom, "reference"))
    for number, series in enumerate(points):
        shown = series[:: ceil(len(series) / _MAX_DOTS) or 1]
        plot.dots += [(x(e) + jitter.uniform(-3, 3), y(t), number % SHAPES) for e, t in shown]
    return plot


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (value - low) / (high - low) * (end - start)


def _log_axis(
    values: Sequence[float], start: float, end: float, marks: Iterable[float] = ()
) -> tuple[Callable[[float], float], list[tuple[float, str]]]:
    low, high = min(values) / 1.6, max(values) * 1.6
    linear = _scale(log(low), log(high), start, end)
    powers = range(floor(log10(low)), ceil(log10(high)))
    steps = (1, 2, 5) if high / low < 1000 else (1,)
    marks = marks or [step * 10.0**power for power in powers for step in steps]
    ticks: list[tuple[float, str]] = []
    for mark in sorted((m for m in marks if low <= m <= high), key=lambda mark: abs(log(mark))):
        if all(abs(linear(log(mark)) - place) >= _TICK_GAP for place, _ in ticks):
            ticks.append((linear(log(mark)), f"{mark:g}"))
    return lambda value: linear(log(value)), ticks
