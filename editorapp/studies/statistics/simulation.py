"""Simulated times, for power estimates and for testing the analysis. They are never findings."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from editorapp.studies.statistics.assignment import Item, assign
from editorapp.studies.statistics.effects import Design, TooLittleDataError, estimate_effect
from editorapp.studies.statistics.least_squares import FloatArray, IntArray

RESIDUAL_SDS = (0.25, 0.4, 0.6)  # Of log time.
_POWER = 0.8
_MIN_REPLICATIONS, _MAX_REPLICATIONS = 100, 2000
_MAX_DRAWS = 1_000_000  # A large plan gets fewer replications, so that its page opens in seconds.


@dataclass(frozen=True)
class LogTimeSDs:
    residual: float = 0.4
    editor: float = 0.4
    article: float = 0.3
    effect_by_editor: float = 0.1
    effect_by_article: float = 0.1


def simulate_log_times(
    design: Design, sds: LogTimeSDs, rng: np.random.Generator, replications: int
) -> FloatArray:
    """Draw (edits, replications) log times, with random intercepts and slopes of mean zero."""

    def draw(codes: IntArray, sd: float) -> FloatArray:
        return rng.normal(0, sd, (codes.max() + 1, replications))[codes]

    slopes = draw(design.editors, sds.effect_by_editor)
    slopes += draw(design.articles, sds.effect_by_article)
    intercepts = draw(design.editors, sds.editor) + draw(design.articles, sds.article)
    residuals = draw(np.arange(len(design.treated)), sds.residual)
    return intercepts + slopes * (design.treated[:, None] - 0.5) + residuals


@lru_cache(maxsize=256)
def min_detectable_savings(editors: int, articles: int, conditions: int) -> list[float] | None:
    """Return the smallest share of time saved that has 80% power, for each of `RESIDUAL_SDS`.

    Return `None` if a study of this size gives no interval.
    """
    if min(editors, articles, conditions) < 2:
        return None
    plan = assign(editors, conditions, [Item(n, 0) for n in range(articles)], [], seed=0)
    rows = [(a.editor, a.item.article, a.condition, a.position) for a in plan if a.condition < 2]
    editor, article, condition, order = np.array(rows).T
    design = Design(editor, article, condition == 1, order.astype(float))
    replications = int(np.clip(_MAX_DRAWS // len(rows), _MIN_REPLICATIONS, _MAX_REPLICATIONS))
    savings = []
    for sd in RESIDUAL_SDS:
        times = simulate_log_times(design, LogTimeSDs(sd), np.random.default_rng(0), replications)
        try:
            upper_bounds = estimate_effect(design, times).high
        except TooLittleDataError:
            return None
        # A true effect shifts an interval by its own size, so one run serves for every size.
        savings.append(float(1 - np.exp(-np.quantile(upper_bounds, _POWER))))
    return savings
