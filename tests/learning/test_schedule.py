from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from editorapp.learning import runs, schedule
from editorapp.learning.models import Run, Schedule
from tests.learning.steps import archive, begin, default, end, publish
from tests.news import story

FRIDAY_NOON = datetime(2026, 1, 2, 12, tzinfo=ZoneInfo("Asia/Tokyo"))


@pytest.mark.parametrize(
    ("frequency", "weekday", "at", "expected"),
    [
        ("hourly", 0, time(3, 30), "Fri 02 12:30"),
        ("hourly", 0, time(3), "Fri 02 13:00"),
        ("daily", 0, time(3), "Sat 03 03:00"),
        ("daily", 0, time(13), "Fri 02 13:00"),
        ("weekly", 0, time(3), "Mon 05 03:00"),
        ("weekly", 4, time(12), "Fri 09 12:00"),
        ("weekly", 6, time(3), "Sun 04 03:00"),
    ],
)
def test_the_next_time_is_by_the_newsrooms_clock(frequency, weekday, at, expected):
    chosen = Schedule(frequency=frequency, weekday=weekday, time=at, handled_until=FRIDAY_NOON)
    assert f"{schedule.next_time(chosen):%a %d %H:%M}" == expected


def overdue(**choices):
    default()
    choices["handled_until"] = timezone.now() - timedelta(days=3)
    Schedule.objects.update_or_create(pk=1, defaults=choices)


def test_a_time_starts_one_run_and_only_with_enough_new_summaries(slots, editor):
    publish(editor, story(0))
    overdue(least_new=3)
    schedule.tick()
    publish(editor, story(1))
    schedule.tick()
    assert not Run.objects.exists()
    overdue()
    schedule.tick()
    runs.cancel(Run.objects.get())
    schedule.tick()
    assert Run.objects.count() == 1


def test_never_means_never(slots, editor):
    publish(editor, story(0))
    overdue(least_new=1, frequency="never")
    schedule.tick()
    assert not Run.objects.exists()


def test_summaries_are_new_until_a_run_has_judged_them(slots, editor):
    publish(editor, story(0))
    archive([story(1), story(2)])
    begin().fail("No memory.")
    assert runs.count_new_summaries(default()) == 6
    run = begin()
    publish(editor, story(3))
    end(run, "NOT_BETTER")
    assert runs.count_new_summaries(default()) == 2


def test_saving_the_schedule_does_not_start_a_run(admin_client, slots, editor):
    publish(editor, story(0))
    overdue()
    form = {"frequency": "hourly", "weekday": 0, "time": "03:00", "least_new": 1}
    assert admin_client.post("/models/schedule/", form | {"least_new": 0}).status_code == 200
    assert admin_client.post("/models/schedule/", form).status_code == 302
    assert schedule.next_time(Schedule.current()) > Schedule.current().handled_until
    assert Schedule.current().handled_until > timezone.now() - timedelta(days=1)
