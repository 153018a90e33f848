"""From edits to the figures of a report. The study's page and `analyze_timings` share this."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import exp
from statistics import fmean, geometric_mean, median
from typing import NamedTuple

import numpy as np

from editorapp.studies.statistics.effects import Design, Lack, TooLittleDataError, estimate
from editorapp.studies.statistics.least_squares import Codes, Floats

TIME = "edit_seconds"
RATINGS = tuple(
    f"{text}_{scale}" for text in ("draft", "final") for scale in ("readability", "informativeness")
)
BLIND_RATINGS = tuple(f"blind_{name}" for name in RATINGS)
MEASURES = ("edit_distance", *RATINGS, *BLIND_RATINGS)
"""These are compared by their difference, and time by its ratio."""
_NO_WIDTH = 1e-4
_BEYOND_CHANCE = 20
"""Fewer times than this, if they are rounded, can fit perfectly by chance."""


class Observation(NamedTuple):
    editor: str
    article: str
    condition: str
    values: Mapping[str, float]
    """The time, and whichever of the measures are known."""
    order: float | None = None
    slot: str = ""


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Description:
    condition: str
    edits: int
    mean: float
    median: float
    geometric_mean: float
    means: dict[str, float]
    counts: dict[str, int]
    """Both are of the other measures."""


@dataclass
class Comparison:
    condition: str
    ratio: Interval | None = None
    lack: Lack | None = None
    """Why there is no ratio."""
    effects: list[str] = field(default_factory=list)
    """Which of editor, article and order were fitted."""
    differences: dict[str, Interval] = field(default_factory=dict)


def describe(edits: Sequence[Observation], condition: str) -> Description | None:
    values = [edit.values for edit in edits if edit.condition == condition]
    if not values:
        return None
    times = [row[TIME] for row in values]
    known = {name: [row[name] for row in values if name in row] for name in MEASURES}
    means = {name: fmean(scores) for name, scores in known.items() if scores}
    counts = {name: len(known[name]) for name in means}
    return Description(
        condition, len(times), fmean(times), median(times), geometric_mean(times), means, counts
    )


def compare(edits: Sequence[Observation], condition: str, baseline: str) -> Comparison:
    """Only the edits of these two conditions are used. They must be of one slot."""
    pair = [edit for edit in edits if edit.condition in (condition, baseline)]
    comparison = compare_times(condition, *_arrays(pair, condition, TIME))
    for name in MEASURES:
        known = [edit for edit in pair if name in edit.values]
        with suppress(TooLittleDataError):
            difference = _effect(*_arrays(known, condition, name))[0]
            # A few ratings can all agree, which would pass for certainty.
            if difference.high - difference.low > _NO_WIDTH:
                comparison.differences[name] = difference
    return comparison


def compare_times(condition: str, design: Design, seconds: Floats) -> Comparison:
    try:
        logs, effects = _effect(design, np.log(seconds))
    except TooLittleDataError as error:
        return Comparison(condition, lack=error.lack)
    if logs.high - logs.low < _NO_WIDTH and len(seconds) < _BEYOND_CHANCE:
        return Comparison(condition, lack=Lack.EDITS)
    # A wild interval from a handful of edits must not overflow.
    return Comparison(condition, Interval(*(exp(min(end, 700)) for end in logs)), effects=effects)


def ratios_by_editor(
    edits: Sequence[Observation], comparison: Comparison, baseline: str
) -> dict[str, float]:
    """For each editor who met both conditions. Article effects are taken out where fitted."""
    pair = [edit for edit in edits if edit.condition in (comparison.condition, baseline)]
    levels: dict[str, list[float]] = defaultdict(list)
    if comparison.ratio and "article" in comparison.effects:
        for edit in pair:
            ratio = 1 if edit.condition == baseline else comparison.ratio.value
            levels[edit.article].append(edit.values[TIME] / ratio)
    usual = {article: geometric_mean(times) for article, times in levels.items()}
    times: dict[tuple[str, bool], list[float]] = defaultdict(list)
    for edit in pair:
        relative = edit.values[TIME] / usual.get(edit.article, 1)
        times[edit.editor, edit.condition != baseline].append(relative)
    return {
        editor: geometric_mean(times[editor, True]) / geometric_mean(times[editor, False])
        for editor, is_treated in sorted(times)
        if is_treated and (editor, False) in times
    }


def _arrays(edits: Sequence[Observation], condition: str, name: str) -> tuple[Design, Floats]:
    has_order = all(edit.order for edit in edits)
    design = Design(
        _codes([edit.editor for edit in edits]),
        _codes([edit.article for edit in edits]),
        np.array([edit.condition == condition for edit in edits], dtype=bool),
        np.array([edit.order for edit in edits], dtype=float) if has_order else None,
    )
    return design, np.array([edit.values[name] for edit in edits], dtype=float)


def _effect(design: Design, outcomes: Floats) -> tuple[Interval, list[str]]:
    found = estimate(design, outcomes[:, None])
    fitted = {
        "editor": found.by_editor,
        "article": found.by_article,
        "order": design.order is not None,
    }
    interval = Interval(found.estimate.item(), found.low.item(), found.high.item())
    return interval, [name for name, is_fitted in fitted.items() if is_fitted]


def _codes(labels: list[str]) -> Codes:
    numbers = {label: number for number, label in enumerate(sorted(set(labels)))}
    return np.array([numbers[label] for label in labels], dtype=np.intp)
