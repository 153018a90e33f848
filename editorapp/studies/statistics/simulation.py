"""Made-up times, for power estimates and for testing the analysis. They are never findings."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from editorapp.studies.statistics.assignment import Item, assign
from editorapp.studies.statistics.effects import Design, TooLittleDataError, estimate
from editorapp.studies.statistics.least_squares import Codes, Floats

NOISES = (0.25, 0.4, 0.6)
"""Residual standard deviations of log time."""
_POWER = 0.8
_REPLICATIONS = (100, 2000)
_DRAWS = 1_000_000
"""A large plan gets fewer replications, so that its page still opens in seconds."""


@dataclass(frozen=True)
class Spread:
    """Standard deviations of log time."""

    residual: float = 0.4
    editor: float = 0.4
    article: float = 0.3
    effect_by_editor: float = 0.1
    effect_by_article: float = 0.1


def log_times(design: Design, spread: Spread, random: np.random.Generator, number: int) -> Floats:
    """(edits, number), each column with new editors and articles, and no effect on average."""

    def draw(codes: Codes, deviation: float) -> Floats:
        return random.normal(0, deviation, (codes.max() + 1, number))[codes]

    slopes = draw(design.editors, spread.effect_by_editor)
    slopes += draw(design.articles, spread.effect_by_article)
    levels = draw(design.editors, spread.editor) + draw(design.articles, spread.article)
    noise = draw(np.arange(len(design.treated)), spread.residual)
    return levels + slopes * (design.treated[:, None] - 0.5) + noise


@lru_cache(maxsize=256)
def detectable_savings(editors: int, articles: int, conditions: int) -> list[float] | None:
    """For each of `NOISES`, the least share of time saved that 80% of such studies would show.

    `None` if a study of this size gives no interval.
    """
    if min(editors, articles, conditions) < 2:
        return None
    tasks = assign(editors, conditions, [Item(n, 0) for n in range(articles)], [], seed=0)
    rows = [(t.editor, t.item.article, t.condition, t.position) for t in tasks if t.condition < 2]
    editor, article, condition, order = np.array(rows).T
    design = Design(editor, article, condition == 1, order.astype(float))
    number = int(np.clip(_DRAWS // len(rows), *_REPLICATIONS))
    savings = []
    for noise in NOISES:
        times = log_times(design, Spread(residual=noise), np.random.default_rng(0), number)
        try:
            highs = estimate(design, times).high
        except TooLittleDataError:
            return None
        # A true effect moves an interval by just its own size, so one run serves for every size.
        savings.append(float(1 - np.exp(-np.quantile(highs, _POWER))))
    return savings
