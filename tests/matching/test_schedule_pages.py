from datetime import UTC, datetime

import pytest
from django.urls import reverse

from matching.models.rounds import Round, Schedule
from matching.rounds.schedule import schedule_of
from members.models import Pool
from tests.factories import make_staff


@pytest.fixture
def admin(pages, db):
    return pages(make_staff())


def test_a_holiday_is_a_schedule_without_days_and_cannot_be_deleted(admin, community):
    schedule = schedule_of(community.pool_id)
    typed = {"time": "18:00", "time_zone": "UTC", "match_hours": 72, "matches_each": 3}
    page = admin.post(reverse("admin:matching_schedule_change", args=[schedule.pk]), typed, follow=True)
    assert "Next round: none is scheduled." in page.text

    delete = reverse("admin:matching_schedule_delete", args=[schedule.pk])
    assert delete not in admin.get(reverse("admin:matching_schedule_change", args=[schedule.pk])).text
    assert admin.post(delete, {"post": "yes"}).status_code == 403
    in_bulk = {"action": "delete_selected", "_selected_action": schedule.pk, "post": "yes"}
    admin.post(reverse("admin:matching_schedule_changelist"), in_bulk)
    assert list(Schedule.objects.values_list("pk", "days", "next_at")) == [(schedule.pk, [], None)]


def test_a_schedule_goes_with_an_unused_pool_and_a_used_pool_stays(admin, community):
    spare = Pool.objects.create(name="Spare")
    for pool in [spare, community.pool]:
        schedule_of(pool.pk)
        admin.post(reverse("admin:members_pool_delete", args=[pool.pk]), {"post": "yes"})
    assert Pool.objects.get() == Schedule.objects.get().pool == community.pool


def test_rounds_are_shown_in_their_schedules_zone(admin, match):
    moment = datetime(2026, 7, 2, 22, tzinfo=UTC)
    schedule_of(match.round.pool_id)
    Schedule.objects.update(time_zone="Asia/Tokyo", next_at=moment)
    Round.objects.update(started_at=moment, finished_at=moment, pairs=5)
    times_shown = {
        reverse("admin:matching_schedule_changelist"): 1,
        reverse("admin:matching_round_changelist"): 2,
        reverse("admin:matching_round_change", args=[match.round_id]): 1,
        reverse("admin:matching_round_dashboard"): 1,
    }
    in_tokyo = "Fri 3 Jul 2026, 07:00 (Asia/Tokyo)"
    assert {url: admin.get(url).text.count(in_tokyo) for url in times_shown} == times_shown
