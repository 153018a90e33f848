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
    """Return a chart for each objective, since a likelihood and a cost share no scale."""
    found = []
    if curves.get("mle"):
        found.append(_chart(_("MLE: loss per word"), curves["mle"], curves.get("valid", [])))
    if curves.get("golc"):
        found.append(_chart(_("GOLC: expected cost"), curves["golc"], []))
    return found


def _chart(title: str, line: Sequence[list[float]], held_out: Sequence[list[float]]) -> Chart:
    steps = [step for step, _loss in (*line, *held_out)]
    losses = [loss for _step, loss in (*line, *held_out)]
    step_range = max(max(steps) - min(steps), _TICKS - 1)
    loss_range = max(max(losses) - min(losses), 0.03)
    min_step, min_loss = min(steps), min(losses)

    def x(step: float) -> float:
        return round(LEFT + (step - min_step) / step_range * (RIGHT - LEFT), 1)

    def y(loss: float) -> float:
        return round(BOTTOM - (loss - min_loss) / loss_range * (BOTTOM - TOP), 1)

    step_ticks = [round(min_step + n / (_TICKS - 1) * step_range) for n in range(_TICKS)]
    loss_ticks = [min_loss + n / (_TICKS - 1) * loss_range for n in range(_TICKS)]
    return Chart(
        title,
        line=" ".join(f"{x(step)},{y(loss)}" for step, loss in line),
        held_out=[(x(step), y(loss)) for step, loss in held_out],
        x_ticks=[(x(step), str(step)) for step in step_ticks],
        y_ticks=[(y(loss), f"{loss:.2f}") for loss in loss_ticks],
    )
