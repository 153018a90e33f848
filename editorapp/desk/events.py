"""Storing what a page reports, and keeping the edits' figures in step with it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import inf
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from editorapp import rows
from editorapp.desk.claims import renew
from editorapp.desk.lookups import Work
from editorapp.desk.models import Claim, Event, Page
from editorapp.desk.timing import Action, Figures, Moment, Phase, measure
from editorapp.prepared import Prepared

_REPORTED = ["sequence", "milliseconds", "edit_id", "phase", "action", "inserted", "deleted"]


def record_events(work: Work, key: UUID, opened_at: datetime, events: Sequence[Event]) -> None:
    """`opened_at` is late by the request's travel time, so the earliest estimate is kept."""
    claim, edits = work
    pages, stored = _pages(claim.pk), _events(claim.pk)
    if (page := next((page for page in pages if page.key == key), None)) is None:
        pages.append(page := Page.objects.create(claim=claim, key=key, opened_at=opened_at))
    elif opened_at < page.opened_at:
        rows.update(page, opened_at=opened_at)
    known = {event.sequence for event in stored if event.page_id == page.pk}
    new = {event.sequence: event for event in reversed(events) if event.sequence not in known}
    for event in new.values():
        event.page = page
    values = [tuple(getattr(new[number], name) for name in _REPORTED) for number in sorted(new)]
    rows.insert(Event, _REPORTED, values, page=page)
    away = (Phase.HIDDEN, Phase.CLOSED)
    if any(event.action != Action.TICK and event.phase not in away for event in events):
        renew(claim)
    figures = _figures(claim, {page.pk: page.opened_at for page in pages}, [*stored, *new.values()])
    for edit in edits:
        derived = vars(figures.get(edit.pk, Figures()))
        if changed := {name: v for name, v in derived.items() if getattr(edit, name) != v}:
            rows.update(edit, **changed)


@Prepared
def _pages(claim_id: int) -> QuerySet[Page]:
    return Page.objects.filter(claim=claim_id)


@Prepared
def _events(claim_id: int) -> QuerySet[Event]:
    return Event.objects.filter(page__claim=claim_id)


def _figures(claim: Claim, pages: dict[int, datetime], events: list[Event]) -> dict[int, Figures]:
    origin = min(pages.values())

    def seconds(moment: datetime | None) -> float:
        return inf if moment is None else (moment - origin) / timedelta(seconds=1)

    moments = [
        Moment(
            event.page_id,
            event.sequence,
            seconds(pages[event.page_id]) + event.milliseconds / 1000,
            event.edit_id,
            Phase(event.phase),
            Action(event.action),
            event.inserted,
            event.deleted,
        )
        for event in events
    ]
    return measure(
        moments,
        idle_after=claim.idle_seconds or settings.TANZAKU_IDLE_SECONDS,
        submitted=seconds(claim.submitted_at),
        finished=seconds(claim.finished_at),
    )
