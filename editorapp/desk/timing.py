"""From a page's events to time figures. docs/timings.md gives the definitions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple


class Phase(StrEnum):
    """What a page is doing, from one event to the next."""

    EDITING = "editing"
    WAITING = "waiting"
    RATING = "rating"
    PAUSED = "paused"
    HIDDEN = "hidden"
    CLOSED = "closed"


class Action(StrEnum):
    """Why an event was reported. All but a tick show that the editor is there."""

    CHANGE = "change"
    INPUT = "input"
    KEY = "key"
    POINTER = "pointer"
    SCROLL = "scroll"
    HELP = "help"
    UNDO = "undo"
    TICK = "tick"


class Moment(NamedTuple):
    page: object
    sequence: int
    at: float
    """Seconds, on a clock that all pages share."""
    edit: int
    phase: Phase
    action: Action
    inserted: int = 0
    deleted: int = 0


@dataclass
class Figures:
    edit_seconds: float = 0
    paused_seconds: float = 0
    hidden_seconds: float = 0
    idle_seconds: float = 0
    waiting_seconds: float = 0
    rating_seconds: float = 0
    first_key_seconds: float | None = None
    input_events: int = 0
    characters_inserted: int = 0
    characters_deleted: int = 0
    help_taken: int = 0
    help_undone: int = 0
    slot_order: int | None = None


class _Span(NamedTuple):
    start: float
    end: float
    edit: int
    figure: str
    priority: tuple[bool, float]


_FIGURES = {
    Phase.EDITING: "edit_seconds",
    Phase.WAITING: "waiting_seconds",
    Phase.RATING: "rating_seconds",
    Phase.PAUSED: "paused_seconds",
    Phase.HIDDEN: "hidden_seconds",
}


def measure(
    moments: Iterable[Moment], *, idle_after: float, submitted: float = inf, finished: float = inf
) -> dict[int, Figures]:
    """The figures of each edit that the events name.

    A page left open adds no edit time after `submitted`, and no time at all after `finished`.
    """
    distinct = {(moment.page, moment.sequence): moment for moment in moments}
    ordered = sorted(distinct.values(), key=lambda moment: (str(moment.page), moment.sequence))
    figures: dict[int, Figures] = defaultdict(Figures)

    first_keys: dict[int, float] = {}
    for moment in sorted(ordered, key=lambda moment: moment.at):
        if moment.at > min(submitted, finished) or moment.phase != Phase.EDITING:
            continue
        edit = figures[moment.edit]
        edit.slot_order = edit.slot_order or len(figures)
        edit.help_taken += moment.action == Action.HELP
        edit.help_undone += moment.action == Action.UNDO
        if moment.action == Action.INPUT:
            first_keys.setdefault(moment.edit, moment.at)
            edit.first_key_seconds = 0
            edit.input_events += 1
            edit.characters_inserted += moment.inserted
            edit.characters_deleted += moment.deleted

    spans = [
        span
        for _, page in groupby(ordered, key=lambda moment: moment.page)
        for span in _spans(page, idle_after, submitted, finished)
        if span.start < span.end
    ]
    for span in _without_overlap(spans):
        edit, seconds = figures[span.edit], span.end - span.start
        setattr(edit, span.figure, getattr(edit, span.figure) + seconds)
        is_reading = span.figure == "edit_seconds" and span.end <= first_keys.get(span.edit, -inf)
        if is_reading and edit.first_key_seconds is not None:
            edit.first_key_seconds += seconds
    return dict(figures)


def _spans(
    page: Iterable[Moment], idle_after: float, submitted: float, finished: float
) -> Iterator[_Span]:
    """One page's time, up to its last event."""
    active = -inf
    for moment, following in pairwise(page):
        if moment.action != Action.TICK:
            active = moment.at
        if moment.phase == Phase.CLOSED:
            continue
        start, end = moment.at, min(following.at, finished)
        if moment.phase in (Phase.EDITING, Phase.WAITING):
            end = min(end, submitted)
        idle = end
        if moment.phase in (Phase.EDITING, Phase.RATING):
            idle = min(end, max(start, active + idle_after))
        priority = (moment.phase != Phase.HIDDEN, active)
        yield _Span(start, idle, moment.edit, _FIGURES[moment.phase], priority)
        yield _Span(idle, end, moment.edit, "idle_seconds", priority)


def _without_overlap(spans: list[_Span]) -> Iterator[_Span]:
    """Where pages overlap, a visible one wins, and then the one that was touched last."""
    upcoming = sorted(spans, key=lambda span: span.start, reverse=True)
    current: list[_Span] = []
    for start, end in pairwise(sorted({time for span in spans for time in (span.start, span.end)})):
        current = [span for span in current if span.end > start]
        while upcoming and upcoming[-1].start <= start:
            current.append(upcoming.pop())
        if current:
            yield max(current, key=lambda span: span.priority)._replace(start=start, end=end)
