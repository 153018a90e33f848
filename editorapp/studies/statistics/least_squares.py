"""Least squares with fixed effects for editors and articles, cheap to refit without some rows."""

import numpy as np
import scipy
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.intp]

_RIDGE = 1e-8  # Keeps the normal equations solvable when effects are collinear.
_TOLERANCE = 1e-5
_CHUNK_ROWS = 2000


class FixedEffectsFit:
    """Regresses each column of outcomes on the covariates, of which the last is the treatment.

    The factor with more levels is absorbed by demeaning, and the other becomes dummy columns.
    Only the normal equations are kept, so a large study needs little memory.
    """

    def __init__(
        self, factors: list[IntArray], covariates: FloatArray, outcomes: FloatArray
    ) -> None:
        n_rows = len(outcomes)
        intercept = np.zeros(n_rows, dtype=np.intp)
        self._absorbed, *others = sorted(factors, key=np.max, reverse=True) or [intercept]
        self._dummies = [(np.eye(codes.max() + 1), codes) for codes in others]
        self._numeric = np.column_stack([covariates, outcomes])
        self._n_regressors = p = sum(len(eye) for eye, _ in self._dummies) + covariates.shape[1]
        self._counts = np.bincount(self._absorbed)
        self._means = np.zeros((len(self._counts), p + outcomes.shape[1]))
        chunks = np.split(np.arange(n_rows), range(_CHUNK_ROWS, n_rows, _CHUNK_ROWS))
        for rows in chunks:
            np.add.at(self._means, self._absorbed[rows], self._matrix(rows))
        self._means /= self._counts[:, None]
        self._cross_products = np.zeros((p, self._means.shape[1]))  # X'[X y]
        self._total_ss = np.zeros(outcomes.shape[1])
        for matrix in map(self._demeaned, chunks):
            self._cross_products += matrix[:, :p].T @ matrix
            self._total_ss += (matrix[:, p:] ** 2).sum(axis=0)

    def solve(self) -> tuple[FloatArray, float]:
        """Return the treatment effects (NaN if not identified) and the design's information."""
        return self._solve(self._cross_products)

    def effect_without(self, rows: IntArray) -> FloatArray:
        """Return the treatment effects with these rows left out, by downdating the fit."""
        p = self._n_regressors
        dropped = self._demeaned(rows)
        levels, codes, lost = np.unique(
            self._absorbed[rows], return_inverse=True, return_counts=True
        )
        sums = np.zeros((len(levels), dropped.shape[1]))
        np.add.at(sums, codes, dropped)
        # The remaining rows of each absorbed level have a new mean.
        shift = sums / np.maximum(1, self._counts[levels] - lost)[:, None]
        removed = dropped[:, :p].T @ dropped + sums[:, :p].T @ shift
        effect, _ = self._solve(self._cross_products - removed)
        return effect

    def residual_variance(self) -> tuple[FloatArray, int]:
        """Return each outcome's residual variance, and the degrees of freedom."""
        xtx, xty = np.hsplit(self._cross_products, [self._n_regressors])
        inverse, rank = scipy.linalg.pinvh(xtx, atol=_TOLERANCE, return_rank=True)
        residual_ss = self._total_ss - (xty * (inverse @ xty)).sum(axis=0)
        df = len(self._absorbed) - len(self._counts) - rank
        return np.maximum(0, residual_ss) / max(1, df), df

    def _solve(self, products: FloatArray) -> tuple[FloatArray, float]:
        """Partial the other regressors out of the treatment's row (Frisch–Waugh–Lovell)."""
        last = self._n_regressors - 1
        nuisance = products[:last, :last] + _RIDGE * np.eye(last)
        explained = np.linalg.solve(nuisance, products[:last, last]) @ products[:last, last:]
        partialled = products[last, last:] - explained
        information = partialled[0]
        return partialled[1:] / (information if information > _TOLERANCE else np.nan), information

    def _matrix(self, rows: IntArray) -> FloatArray:
        dummies = [eye[codes[rows]] for eye, codes in self._dummies]
        return np.column_stack([*dummies, self._numeric[rows]])

    def _demeaned(self, rows: IntArray) -> FloatArray:
        demeaned: FloatArray = self._matrix(rows) - self._means[self._absorbed[rows]]
        return demeaned
