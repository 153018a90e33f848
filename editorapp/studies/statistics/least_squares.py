"""Least squares with a level for each editor and article, cheap to repeat without some rows."""

from collections.abc import Iterator

import numpy as np
import scipy
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

_RIDGE = 1e-8
"""Lets the solver pass over effects that are redundant."""
_NOTHING = 1e-5
_ROWS_AT_ONCE = 2000


class Fit:
    """For the effect of the last covariate on each column of outcomes.

    The larger factor is swept out by its means, and the other becomes columns. Only the normal
    equations are kept, so a large study needs little memory.
    """

    def __init__(self, factors: list[Codes], covariates: Floats, outcomes: Floats) -> None:
        constant = np.zeros(len(outcomes), dtype=np.intp)
        self._swept, *others = sorted(factors, key=np.max, reverse=True) or [constant]
        self._others = [(np.eye(codes.max() + 1), codes) for codes in others]
        self._numbers = np.column_stack([covariates, outcomes])
        self._width = sum(len(levels) for levels, _ in self._others) + covariates.shape[1]
        self._counts = np.bincount(self._swept)
        self._means = np.zeros((len(self._counts), self._width + outcomes.shape[1]))
        for rows in self._chunks():
            np.add.at(self._means, self._swept[rows], self._table(rows))
        self._means /= self._counts[:, None]
        self._products = np.zeros((self._width, self._means.shape[1]))
        self._squares = np.zeros(outcomes.shape[1])
        for table in map(self._centred, self._chunks()):
            self._products += table[:, : self._width].T @ table
            self._squares += (table[:, self._width :] ** 2).sum(axis=0)

    def solve(self) -> tuple[Floats, float]:
        """The estimates, which are NaN if they cannot be told, and the design's information."""
        return self._solve(self._products)

    def without(self, rows: Codes) -> Floats:
        """The estimates without these rows."""
        gone = self._centred(rows)
        touched, codes, lost = np.unique(self._swept[rows], return_inverse=True, return_counts=True)
        sums = np.zeros((len(touched), gone.shape[1]))
        np.add.at(sums, codes, gone)
        # What remains of a level is centred anew.
        shift = sums / np.maximum(1, self._counts[touched] - lost)[:, None]
        removed = gone[:, : self._width].T @ gone + sums[:, : self._width].T @ shift
        return self._solve(self._products - removed)[0]

    def residual_variance(self) -> tuple[Floats, int]:
        """With its degrees of freedom."""
        gram, moments = np.hsplit(self._products, [self._width])
        inverse, rank = scipy.linalg.pinvh(gram, atol=_NOTHING, return_rank=True)
        left = self._squares - (moments * (inverse @ moments)).sum(axis=0)
        freedom = len(self._swept) - len(self._counts) - rank
        return np.maximum(0, left) / max(1, freedom), freedom

    def _solve(self, products: Floats) -> tuple[Floats, float]:
        last = self._width - 1
        nuisance = products[:last, :last] + _RIDGE * np.eye(last)
        explained = np.linalg.solve(nuisance, products[:last, last]) @ products[:last, last:]
        left = products[last, last:] - explained
        return left[1:] / (left[0] if left[0] > _NOTHING else np.nan), left[0]

    def _chunks(self) -> Iterator[Codes]:
        total = len(self._swept)
        for start in range(0, total, _ROWS_AT_ONCE):
            yield np.arange(start, min(total, start + _ROWS_AT_ONCE))

    def _table(self, rows: Codes) -> Floats:
        indicators = [levels[codes[rows]] for levels, codes in self._others]
        return np.column_stack([*indicators, self._numbers[rows]])

    def _centred(self, rows: Codes) -> Floats:
        centred: Floats = self._table(rows) - self._means[self._swept[rows]]
        return centred
