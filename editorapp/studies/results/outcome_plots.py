"""The plots of daily work's outcomes: one for each measure, with a marker for each slot."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from editorapp.studies.results.daily import Table
from editorapp.studies.results.plots import N_MARKERS, Plot

MEASURES = (
    _("Drafts published unchanged (%)"),
    _("Mean edit distance (characters)"),
    _("Median minutes from arrival to publication"),
    _("Edits with a warning (%)"),
    _("Warnings acted on (%)"),
)
Layout = Callable[[Sequence[dict[Any, float]]], Plot]


class PlotSet(NamedTuple):
    slots: list[str]
    """In the order of their markers."""
    plots: list[tuple[str, Plot]]


def plot_sets(table: Table, slots: list[str], layout: Layout) -> Iterator[PlotSet]:
    """Yield the plots for a few slots at a time, so that no two slots share a marker."""
    rows = [(group, slot, totals.outcomes.figures) for group, slot, totals in table]
    for start in range(0, len(slots), N_MARKERS):
        some_slots, plots = slots[start : start + N_MARKERS], []
        for index, title in enumerate(MEASURES):
            series: dict[str, dict[Any, float]] = {slot: {} for slot in some_slots}
            for group, slot, figures in rows:
                value, _count = figures[index]
                if slot in series and value is not None:
                    series[slot][group] = value
            if any(series.values()):
                plots.append((str(title), layout(list(series.values()))))
        if plots:
            yield PlotSet(some_slots, plots)
