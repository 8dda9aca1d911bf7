from datetime import UTC, date, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from matching.models.rounds import Schedule
from matching.rounds.holding import held_schedules
from matching.rounds.schedule import change_schedule, schedule_of, slot_after
from tests.factories import make_staff


def day(ahead):
    return timezone.localdate() + timedelta(days=ahead)


def test_a_launch_on_a_sunday_is_followed_by_the_weekly_rounds():
    schedule = Schedule(
        days=[3], dates=["2027-02-14"], no_rounds_until=date(2027, 2, 14), time_zone="Europe/Berlin"
    )
    first = slot_after(schedule, datetime(2027, 1, 1, tzinfo=UTC))
    assert first == datetime(2027, 2, 14, 17, tzinfo=UTC)
    assert slot_after(schedule, first) == datetime(2027, 2, 18, 17, tzinfo=UTC)
    schedule.days = []
    assert slot_after(schedule, first) is None


@pytest.fixture
def save(community, pages):
    client, schedule = pages(make_staff("Operator")), schedule_of(community.pool_id)
    usual = {"time": "18:00", "time_zone": "UTC", "matches_each": 3, "match_hours": 72}
    return lambda **typed: client.post(
        reverse("admin:matching_schedule_change", args=[schedule.pk]), usual | typed
    )


def test_dates_are_read_as_people_type_them_and_the_landing_page_counts_down(save, client):
    save(dates=f"{day(40):%d.%m.%Y}, {day(30):%d %B %Y}\r\n\u00a0{day(40)}\r\n")
    assert Schedule.objects.get().dates == [str(day(30)), str(day(40))]
    assert f'data-until="{day(30)}T18:00:00+00:00"' in client.get("/").text


def test_a_date_on_which_no_round_could_run_is_refused(save):
    for typed, error in [
        ({"dates": "03/04/2031"}, "as year, month and day"),
        ({"dates": day(-2)}, "has passed"),
        ({"dates": "9999-12-31"}, "too far ahead"),
        ({"no_rounds_until": "9999-12-31"}, "too far ahead"),
        ({"dates": day(3), "no_rounds_until": day(9)}, "no rounds until then"),
    ]:
        assert error in save(**typed).text
    assert Schedule.objects.get().days == [3]


def test_a_holiday_stops_a_slot_that_is_due_and_old_dates_fall_away(community):
    schedule_of(community.pool_id)
    Schedule.objects.update(next_at=timezone.now(), dates=[str(day(-3))])
    schedule = Schedule.objects.get()
    schedule.no_rounds_until = day(20)
    change_schedule(schedule=schedule)
    assert day(20) <= schedule.next_at.date() <= day(26)
    assert schedule.dates == []


def test_the_api_sets_both_and_a_restore_holds_a_dated_round(community, api):
    url = reverse("api:schedule", args=[community.pool_id])
    changes = {"days": [], "dates": [str(day(9))], "no_rounds_until": str(day(5))}
    answer = api(make_staff("Operator")).patch(url, changes, content_type="application/json").json()
    assert answer.items() >= changes.items()
    assert answer["next_at"].startswith(str(day(9)))
    Schedule.objects.update(next_at=None)
    assert len(held_schedules()) == 1
