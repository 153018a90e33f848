"""Telling the database how far a run has got, and hearing from it when to stop."""

import time
from collections import defaultdict
from collections.abc import Callable
from math import isfinite
from statistics import fmean

from django.db import InterfaceError, OperationalError, connection

from editorapp.learning import runs
from editorapp.learning.models import Run

_WRITE_SECONDS = 1.0
_POINTS = 120
"""About how many are kept of a curve. Each is the mean of its steps."""


class Interrupted(Exception):  # noqa: N818 (not an error)
    """The run was cancelled or taken over, or the worker is stopping."""


class Progress:
    def __init__(self, run: Run, is_stopping: Callable[[], bool]) -> None:
        self._run, self._is_stopping = run, is_stopping
        self._curves: dict[str, list[list[float]]] = defaultdict(list, run.curves)
        self._losses: list[float] = []
        self._written, self._stage = 0.0, ""

    def step(self, stage: str, done: int, total: int, loss: float, valid: float | None) -> None:
        """`valid` is the latest loss on the held-out summaries."""
        if not self._stage:  # An earlier attempt may have got further than its last checkpoint.
            for points in self._curves.values():
                points[:] = [point for point in points if point[0] < done]
        if stage != self._stage:
            self._losses = []
        self._losses.append(loss)
        if len(self._losses) >= total / _POINTS:
            self._add(stage, done, fmean(self._losses))
            self._losses = []
        if valid is not None and [valid] != [value for _, value in self._curves["valid"][-1:]]:
            self._add("valid", done, valid)
        self.advance(stage, done, total)

    def advance(self, stage: str, done: int, total: int) -> None:
        if self._is_stopping():
            raise Interrupted
        if stage == self._stage and time.monotonic() - self._written < _WRITE_SECONDS:
            return
        try:
            is_ours = runs.note(self._run, stage=stage, done=done, total=total, curves=self._curves)
        except (OperationalError, InterfaceError):  # Training needs no database, so it goes on.
            connection.close()
            is_ours = True
        self._written, self._stage = time.monotonic(), stage
        if not is_ours:
            raise Interrupted

    def _add(self, curve: str, step: int, loss: float) -> None:
        if isfinite(loss):  # JSON has no NaN, which a step in half precision can give.
            self._curves[curve].append([step, round(loss, 4)])
