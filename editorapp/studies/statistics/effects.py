"""The effect of a condition, with an interval that holds for other editors and other articles.

The estimate is least squares with editor, article and order effects. Its textbook interval is far
too narrow once the effect differs between editors or articles. So each of the two is jackknifed,
and what either variance has beyond the residual one is added to that, with Satterthwaite's degrees
of freedom. docs/analysis.md has the coverage.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from editorapp.studies.statistics.least_squares import Codes, Fit, Floats

FEWEST = 3
"""Editors, articles in each condition, and residual degrees of freedom."""
_MIN_LINKED, _MIN_WITHIN = 0.25, 0.1
"""Effects are fitted if this share of the editors or articles meet both conditions, or that share
of the contrast lies within them. Below both, a few stray edits would decide the result alone."""
_MAX_GROUPS = 200
"""Beyond this many, editors or articles are left out several at a time."""


class Lack(StrEnum):
    EDITORS = "editors"
    ARTICLES = "articles"
    EDITS = "edits"
    CONFOUNDED = "confounded"
    VARIATION = "variation"


class TooLittleDataError(Exception):
    def __init__(self, lack: Lack) -> None:
        super().__init__(lack)
        self.lack = lack


@dataclass(frozen=True)
class Design:
    """One entry for each edit. Editors and articles are any integers."""

    editors: Codes
    articles: Codes
    treated: NDArray[np.bool_]
    """False for the baseline."""
    order: Floats | None = None
    """From 1. Its logarithm is fitted, since practice pays most at first."""


class Effects(NamedTuple):
    """One entry for each column of outcomes."""

    estimate: Floats
    low: Floats
    high: Floats
    by_editor: bool
    by_article: bool
    """Whether those effects could be fitted."""


def estimate(design: Design, outcomes: Floats) -> Effects:
    """Treated less baseline, with a 95% interval. `outcomes` is (edits, columns)."""
    editors, articles = (_Factor(f, design.treated) for f in (design.editors, design.articles))
    _check_size(editors, articles)
    if not np.ptp(outcomes, axis=0).all():
        raise TooLittleDataError(Lack.VARIATION)
    try:
        return _estimate(design, outcomes, editors, articles)
    except TooLittleDataError:
        if not articles.is_fitted:
            raise
    # As with three editors, of whom one alone has the other condition of each article.
    articles.is_fitted = False
    return _estimate(design, outcomes, editors, articles)


def _estimate(design: Design, outcomes: Floats, editors: "_Factor", articles: "_Factor") -> Effects:
    columns = [design.treated] if design.order is None else [np.log(design.order), design.treated]
    covariates, both = np.column_stack(columns).astype(float), [editors, articles]
    fitted = [factor for factor in both if factor.is_fitted]
    fit = Fit([factor.codes for factor in fitted], covariates, outcomes)
    effect, precision = fit.solve()
    replicates = [np.array([fit.without(rows) for rows in factor.groups()]) for factor in both]
    if not all(np.isfinite(found).all() for found in (effect, *replicates)):
        raise TooLittleDataError(Lack.CONFOUNDED)

    # Effects that could not be fitted are no part of the residual variance, if they can be told
    # from it. They reach the interval through their jackknife.
    full = fit if fitted == both else Fit([f.codes for f in both], covariates, outcomes)
    noise, freedom = full.residual_variance()
    if freedom < FEWEST:
        noise, freedom = fit.residual_variance()
    if freedom < FEWEST:
        raise TooLittleDataError(Lack.EDITS)
    residual = noise / precision

    total, spread, share = residual.copy(), np.zeros_like(residual), np.ones_like(residual)
    for factor, left_out in zip(both, replicates, strict=True):
        jackknifed = (len(left_out) - 1) * left_out.var(axis=0)
        exceeds = jackknifed > residual
        total += exceeds * (jackknifed - residual)
        spread += exceeds * jackknifed**2 / factor.freedom
        share -= exceeds
    spread += (share * residual) ** 2 / freedom
    degrees = np.maximum(1, total**2 / np.maximum(spread, np.finfo(float).tiny))
    margin = scipy.special.stdtrit(degrees, 0.975) * np.sqrt(total)
    return Effects(effect, effect - margin, effect + margin, editors.is_fitted, articles.is_fitted)


class _Factor:
    """Editors or articles."""

    def __init__(self, labels: Codes, treated: NDArray[np.bool_]) -> None:
        levels, self.codes = np.unique(labels, return_inverse=True)
        self.size = len(levels)
        self.sides = [
            np.bincount(self.codes[side], minlength=self.size) > 0 for side in (treated, ~treated)
        ]
        self.linked = self.sides[0] & self.sides[1]
        self.is_fitted = bool(self.linked.sum() >= FEWEST)
        if self.is_fitted and self.linked.mean() < _MIN_LINKED:
            means = np.bincount(self.codes, treated) / np.bincount(self.codes)
            within = (treated - means[self.codes]).var()
            self.is_fitted = bool(within >= _MIN_WITHIN * treated.var())

    @property
    def freedom(self) -> float:
        """Fitted, only the levels that meet both conditions count. Otherwise it is Welch's."""
        sides = np.sum(self.sides, axis=1)
        welch = (1 / sides).sum() ** 2 / (1 / sides**2 / (sides - 1)).sum()
        telling = self.linked.sum() - 1 if self.is_fitted else min(welch, self.size - 1)
        return float(min(telling, _MAX_GROUPS - 1))

    def groups(self) -> list[Codes]:
        """The edits to leave out together. The levels that tell are spread evenly."""
        rank = np.argsort(np.lexsort([self.sides[0], self.linked]))
        groups = rank[self.codes] % _MAX_GROUPS
        return np.split(np.argsort(groups), np.cumsum(np.bincount(groups))[:-1])


def _check_size(editors: _Factor, articles: _Factor) -> None:
    if min(side.sum() for side in articles.sides) < FEWEST:
        raise TooLittleDataError(Lack.ARTICLES)
    if min(side.sum() for side in editors.sides) < FEWEST:
        raise TooLittleDataError(Lack.EDITORS)
