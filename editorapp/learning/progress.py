"""Telling the database how far a run has got, and hearing from it when to stop."""

import time
from collections import defaultdict
from math import isfinite
from statistics import fmean

from django.db import connection

from editorapp.core.database import OUTAGE_ERRORS
from editorapp.jobs.running import stop_if_asked
from editorapp.learning.models import Run

_WRITE_SECONDS = 1.0
_CURVE_POINTS = 120
"""About how many are kept of a curve. Each is the mean of its steps."""


class Progress:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._curves: dict[str, list[list[float]]] = defaultdict(list, run.curves)
        self._losses: list[float] = []
        self._stage = ""
        self._written_at = 0.0

    def step(self, stage: str, done: int, total: int, loss: float, valid: float | None) -> None:
        """Record a training step. `valid` is the latest loss on the held-out summaries."""
        if not self._stage:  # An earlier attempt may have got further than its last checkpoint.
            for points in self._curves.values():
                points[:] = [[step, value] for step, value in points if step < done]
        if stage != self._stage:
            self._losses = []
        self._losses.append(loss)
        if len(self._losses) >= total / _CURVE_POINTS:
            self._add(stage, done, fmean(self._losses))
            self._losses = []
        if valid is not None:
            recorded = [value for _, value in self._curves["valid"]]
            if not recorded or recorded[-1] != valid:
                self._add("valid", done, valid)
        self.advance(stage, done, total)

    def advance(self, stage: str, done: int, total: int) -> None:
        stop_if_asked()
        if stage == self._stage and time.monotonic() - self._written_at < _WRITE_SECONDS:
            return
        try:
            self._run.save_progress(stage=stage, done=done, total=total, curves=self._curves)
        except OUTAGE_ERRORS:  # Training needs no database, so it goes on.
            connection.close()
        self._stage = stage
        self._written_at = time.monotonic()

    def _add(self, curve: str, step: int, loss: float) -> None:
        if isfinite(loss):  # JSON has no NaN, which a step in half precision can give.
            self._curves[curve].append([step, round(loss, 4)])
