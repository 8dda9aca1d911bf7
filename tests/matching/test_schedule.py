from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from matching.models.rounds import Round, Schedule
from matching.rounds.running import start_due_rounds, start_round
from matching.rounds.schedule import change_schedule, schedule_of, slot_after

SUNDAY = 6


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


def slots(schedule, start, count):
    return [start := slot_after(schedule, start) for _ in range(count)]


def test_a_slot_in_the_hour_that_the_clocks_skip_fires_once():
    schedule = Schedule(days=[SUNDAY], time=time(2, 30), time_zone="America/New_York")
    expected = [utc(2027, 3, 7, 7, 30), utc(2027, 3, 14, 7, 30), utc(2027, 3, 21, 6, 30)]
    assert slots(schedule, utc(2027, 3, 1), 3) == expected


def test_a_slot_in_the_hour_that_the_clocks_repeat_fires_once():
    schedule = Schedule(days=[SUNDAY], time=time(1, 30), time_zone="America/New_York")
    assert slots(schedule, utc(2027, 11, 1), 2) == [utc(2027, 11, 7, 5, 30), utc(2027, 11, 14, 6, 30)]


@given(
    zone=st.sampled_from(["Europe/London", "America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati"]),
    days=st.sets(st.integers(0, 6), min_size=1),
    hour=st.sampled_from([0, 1, 2, 18, 23]),
)
def test_every_chosen_day_of_a_year_has_exactly_one_slot(zone, days, hour):
    schedule = Schedule(days=list(days), time=time(hour, 15), time_zone=zone)
    year = [date(2027, 1, 1) + timedelta(days=day) for day in range(365)]
    chosen = [day for day in year if day.weekday() in days]
    fired = slots(schedule, datetime(2027, 1, 1, tzinfo=ZoneInfo(zone)), len(chosen))
    assert [slot.astimezone(ZoneInfo(zone)).date() for slot in fired] == chosen


def test_a_new_pool_gets_a_weekly_round_that_lies_ahead(community):
    start_due_rounds()
    next_at = community.pool.schedule.next_at
    assert f"{next_at:%A %H:%M}" == "Thursday 18:00"
    assert timezone.now() < next_at
    assert not Round.objects.exists()


@pytest.fixture
def overdue(community):
    schedule_of(community.pool_id)
    Schedule.objects.update(next_at=timezone.now() - timedelta(weeks=3))
    return Schedule.objects.get()


def test_slots_missed_during_downtime_run_once_afterwards(overdue):
    for _ in range(2):
        start_due_rounds()
        Round.objects.update(state=Round.State.PUBLISHED)
    assert Round.objects.get().slot == overdue.next_at
    assert Schedule.objects.get().next_at > timezone.now()


def test_a_round_under_way_serves_a_slot_that_falls_due(overdue):
    start_round(pool=overdue.pool)
    start_due_rounds()
    assert Round.objects.count() == 1


def test_a_slot_that_has_had_its_round_gets_no_second(overdue):
    Round.objects.create(pool=overdue.pool, slot=overdue.next_at, state=Round.State.PUBLISHED)
    start_due_rounds()
    assert Round.objects.count() == 1
    with pytest.raises(IntegrityError):
        Round.objects.create(pool=overdue.pool, slot=overdue.next_at, state=Round.State.GATHERING)


def test_editing_a_schedule_keeps_a_due_slot_unless_it_switches_rounds_off(overdue):
    overdue.days = [0]
    change_schedule(schedule=overdue)
    assert Schedule.objects.get().next_at < timezone.now()
    overdue.days = []
    change_schedule(schedule=overdue)
    start_due_rounds()
    assert not Round.objects.exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("days", days) for days in ([7], [-1], ["thu"], [True], [[3]], "3", None)),
        ("time", None),
        ("time", "25:00"),
        ("time_zone", "Mars/Olympus"),
        ("time_zone", ""),
        ("match_hours", 0),
        ("floor", 9),
        ("floor", float("nan")),
    ],
)
def test_a_bad_setting_is_refused_by_name_whoever_passes_it(overdue, name, value):
    before = Schedule.objects.values().get()
    setattr(overdue, name, value)
    with pytest.raises(ValidationError) as refusal:
        change_schedule(schedule=overdue)
    assert list(refusal.value.message_dict) == [name]
    assert Schedule.objects.values().get() == before
