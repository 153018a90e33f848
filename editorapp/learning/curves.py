"""The geometry of a run's loss curves. A template draws them as SVG."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

LEFT, RIGHT, TOP, BOTTOM = 56, 484, 12, 150
_TICKS = 4


class Chart(NamedTuple):
    title: str
    line: str
    """As SVG's `points`."""
    held_out: list[tuple[float, float]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def charts(curves: dict[str, list[list[float]]]) -> list[Chart]:
    """One for each objective, since a likelihood and a cost share no scale."""
    found = [
        (_("MLE: loss per word"), curves.get("mle", []), curves.get("valid", [])),
        (_("GOLC: expected cost"), curves.get("golc", []), []),
    ]
    return [_chart(title, line, held_out) for title, line, held_out in found if line]


def _chart(title: str, line: Sequence[list[float]], held_out: Sequence[list[float]]) -> Chart:
    steps, losses = ([point[axis] for point in (*line, *held_out)] for axis in (0, 1))
    first, span = min(steps), max(max(steps) - min(steps), _TICKS - 1)
    low, height = min(losses), max(max(losses) - min(losses), 0.03)

    def x(step: float) -> float:
        return round(LEFT + (step - first) / span * (RIGHT - LEFT), 1)

    def y(loss: float) -> float:
        return round(BOTTOM - (loss - low) / height * (BOTTOM - TOP), 1)

    shares = [n / (_TICKS - 1) for n in range(_TICKS)]
    return Chart(
        title,
        " ".join(f"{x(step)},{y(loss)}" for step, loss in line),
        [(x(step), y(loss)) for step, loss in held_out],
        [(x(step), str(step)) for step in (round(first + share * span) for share in shares)],
        [(y(loss), f"{loss:.2f}") for loss in (low + share * height for share in shares)],
    )
