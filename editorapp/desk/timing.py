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


class TimedEvent(NamedTuple):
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
    events: Iterable[TimedEvent],
    *,
    idle_after: float,
    submitted: float = inf,
    finished: float = inf,
) -> dict[int, Figures]:
    """Return the figures of each edit that the events name.

    A page left open adds no edit time after `submitted`, and no time at all after `finished`.
    """
    distinct = {(event.page, event.sequence): event for event in events}
    ordered = sorted(distinct.values(), key=lambda event: (str(event.page), event.sequence))
    figures: dict[int, Figures] = defaultdict(Figures)

    first_keys: dict[int, float] = {}
    for event in sorted(ordered, key=lambda event: event.at):
        if event.at > min(submitted, finished) or event.phase != Phase.EDITING:
            continue
        edit = figures[event.edit]
        edit.slot_order = edit.slot_order or len(figures)
        if event.action == Action.HELP:
            edit.help_taken += 1
        elif event.action == Action.UNDO:
            edit.help_undone += 1
        elif event.action == Action.INPUT:
            first_keys.setdefault(event.edit, event.at)
            edit.first_key_seconds = 0
            edit.input_events += 1
            edit.characters_inserted += event.inserted
            edit.characters_deleted += event.deleted

    spans = [
        span
        for _, page in groupby(ordered, key=lambda event: event.page)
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
    page: Iterable[TimedEvent], idle_after: float, submitted: float, finished: float
) -> Iterator[_Span]:
    """Yield the spans of one page's time, up to its last event."""
    last_active = -inf
    for event, following in pairwise(page):
        if event.action != Action.TICK:
            last_active = event.at
        if event.phase == Phase.CLOSED:
            continue
        start, end = event.at, min(following.at, finished)
        if event.phase in (Phase.EDITING, Phase.WAITING):
            end = min(end, submitted)
        idle_from = end
        if event.phase in (Phase.EDITING, Phase.RATING):
            idle_from = min(end, max(start, last_active + idle_after))
        priority = (event.phase != Phase.HIDDEN, last_active)
        yield _Span(start, idle_from, event.edit, _FIGURES[event.phase], priority)
        yield _Span(idle_from, end, event.edit, "idle_seconds", priority)


def _without_overlap(spans: list[_Span]) -> Iterator[_Span]:
    """Yield each stretch of time once: for a visible page, and then the one touched last."""
    upcoming = sorted(spans, key=lambda span: span.start, reverse=True)
    current: list[_Span] = []
    for start, end in pairwise(sorted({time for span in spans for time in (span.start, span.end)})):
        current = [span for span in current if span.end > start]
        while upcoming and upcoming[-1].start <= start:
            current.append(upcoming.pop())
        if current:
            yield max(current, key=lambda span: span.priority)._replace(start=start, end=end)
