import pytest

from editorapp.desk.timing import Action, Phase, TimedEvent, measure


def page(*steps, name="a"):
    """A step is (seconds, phase or action), or (seconds, phase, edit) to move the focus."""
    moments, phase, edit = [], None, 1
    for sequence, (at, what, *focus) in enumerate(steps):
        action = Action(what) if what in list(Action) else Action.CHANGE
        phase = Phase(what) if action == Action.CHANGE else phase
        edit = focus[0] if focus else edit
        moments.append(TimedEvent(name, sequence, at, edit, phase, action))
    return moments


def times(moments, edit=1, **bounds):
    return measure(moments, idle_after=60, **bounds)[edit]


def test_reading_counts_even_if_the_draft_is_accepted_unchanged():
    found = times(page((0, "editing"), (4, "closed")))
    assert (found.edit_seconds, found.first_key_seconds, found.input_events) == (4, None, 0)


@pytest.mark.parametrize("phase", ["hidden", "paused", "waiting", "rating"])
def test_other_phases_are_not_edit_time(phase):
    found = times(page((0, "editing"), (4, phase), (54, "editing"), (60, "closed")))
    assert (found.edit_seconds, getattr(found, f"{phase}_seconds")) == (10, 50)


def test_of_a_gap_the_first_minute_is_reading_and_ticks_do_not_break_it():
    found = times(page((0, "editing"), (5, "key"), (50, "tick"), (100, "tick"), (205, "closed")))
    assert (found.edit_seconds, found.idle_seconds) == (65, 140)


@pytest.mark.parametrize("action", ["key", "pointer", "scroll", "input"])
def test_activity_keeps_the_clock_running(action):
    found = times(page((0, "editing"), (50, action), (100, "closed")))
    assert (found.edit_seconds, found.idle_seconds) == (100, 0)


def test_each_slot_gets_the_time_it_has_the_focus_and_its_order():
    moments = page((0, "editing", 2), (12, "editing", 1), (15, "editing", 2), (16, "closed"))
    assert (times(moments, 2).edit_seconds, times(moments, 2).slot_order) == (13, 1)
    assert (times(moments, 1).edit_seconds, times(moments, 1).slot_order) == (3, 2)


def test_time_to_first_key_is_on_the_edit_clock():
    moments = page((0, "editing"), (2, "hidden"), (30, "editing"), (33, "input"), (40, "input"))
    assert (times(moments).first_key_seconds, times(moments).input_events) == (5, 2)


def test_repeated_and_reordered_events_change_nothing():
    moments = page((0, "editing"), (7, "input"), (20, "closed"))
    assert times(moments[::-1] + moments) == times(moments)


def test_a_reload_loses_no_time_and_adds_none():
    before, after = (
        page((0, "editing"), (8, "closed")),
        page((10, "editing"), (15, "closed"), name="b"),
    )
    assert times(before + after).edit_seconds == 13


def test_time_on_two_open_pages_counts_once():
    first = page((0, "editing"), (20, "tick"))
    second = page((5, "editing", 2), (30, "closed"), name="b")
    assert (times(first + second).edit_seconds, times(first + second, 2).edit_seconds) == (5, 25)


def test_a_hidden_tab_takes_nothing_from_a_visible_one():
    moments = page((0, "editing"), (20, "closed")) + page((5, "hidden"), (25, "closed"), name="b")
    assert (times(moments).edit_seconds, times(moments).hidden_seconds) == (20, 5)


def test_a_page_left_open_adds_nothing_afterwards():
    moments = page((0, "editing"), (15, "input"), (30, "hidden"), (900, "closed"))
    found = times(moments, submitted=10, finished=20)
    assert (found.edit_seconds, found.hidden_seconds, found.input_events) == (10, 0, 0)
