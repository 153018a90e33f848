"""Storing what a page reports, and keeping the edits' figures in step with it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import inf
from uuid import UUID

from django.conf import settings
from django.db import transaction

from editorapp.desk.claims import renew
from editorapp.desk.models import Claim, Edit, Event, Page
from editorapp.desk.timing import Action, Figures, Moment, Phase, measure


@transaction.atomic
def record_events(claim: Claim, key: UUID, opened_at: datetime, events: Sequence[Event]) -> None:
    """`opened_at` is late by the request's travel time, so the earliest estimate is kept."""
    page, _ = Page.objects.get_or_create(claim=claim, key=key, defaults={"opened_at": opened_at})
    if opened_at < page.opened_at:
        Page.objects.filter(pk=page.pk, opened_at__gt=opened_at).update(opened_at=opened_at)
    for event in events:
        event.page = page
    Event.objects.bulk_create(events, ignore_conflicts=True)
    away = (Phase.HIDDEN, Phase.CLOSED)
    if any(event.action != Action.TICK and event.phase not in away for event in events):
        renew(claim)
    _derive_figures(claim)


def _derive_figures(claim: Claim) -> None:
    claim.refresh_from_db(fields=["submitted_at", "finished_at"])
    pages = {page.pk: page.opened_at for page in claim.pages.all()}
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
        for event in Event.objects.filter(page__in=pages)
    ]
    figures = measure(
        moments,
        idle_after=claim.idle_seconds or settings.TANZAKU_IDLE_SECONDS,
        submitted=seconds(claim.submitted_at),
        finished=seconds(claim.finished_at),
    )
    for edit in claim.edits.all():
        derived = vars(figures.get(edit.pk, Figures()))
        if changed := {name: v for name, v in derived.items() if getattr(edit, name) != v}:
            Edit.objects.filter(pk=edit.pk).update(**changed)
