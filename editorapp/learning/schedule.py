"""Starting a retraining when its time has come."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.utils import timezone

from editorapp.core.locks import exclusive
from editorapp.core.refusal import RefusalError
from editorapp.drafting.versions import MODELS_LOCK
from editorapp.learning import runs
from editorapp.learning.models import Schedule

_PERIODS: dict[str, timedelta] = {
    Schedule.Frequency.HOURLY: timedelta(hours=1),
    Schedule.Frequency.DAILY: timedelta(days=1),
    Schedule.Frequency.WEEKLY: timedelta(weeks=1),
}


def next_time(schedule: Schedule) -> datetime | None:
    """Return the first scheduled time that has not been dealt with, by the newsroom's clock."""
    if schedule.frequency not in _PERIODS:
        return None
    after = timezone.localtime(schedule.handled_until)
    due = after.replace(minute=schedule.time.minute, second=0, microsecond=0)
    if schedule.frequency != Schedule.Frequency.HOURLY:
        due = due.replace(hour=schedule.time.hour)
    if schedule.frequency == Schedule.Frequency.WEEKLY:
        due += timedelta(days=schedule.weekday - due.weekday())
    while due.astimezone(UTC) <= schedule.handled_until:
        due += _PERIODS[schedule.frequency]
    return due


@transaction.atomic
def save_schedule(schedule: Schedule) -> None:
    """Store the schedule. A time that has already passed today does not start a run."""
    schedule.handled_until = timezone.now()
    schedule.save()


def tick() -> None:
    """Start the runs that are due. A scheduled time starts them once, however many beats there are.

    Times that were missed while everything was stopped count as one, which starts now.
    """
    schedule = Schedule.current()
    now = timezone.now()
    if (due := next_time(schedule)) is None or due > now:
        return
    needed = max(1, schedule.least_new)
    ready = [v for v in runs.retrainable() if runs.count_new_summaries(v, needed) == needed]
    with exclusive(MODELS_LOCK):
        unhandled = Schedule.objects.filter(handled_until=schedule.handled_until)
        if unhandled.update(handled_until=now):
            for version in ready:
                with suppress(RefusalError):  # It is under way, or has just gone out of use.
                    runs.request(None, version.pk)
