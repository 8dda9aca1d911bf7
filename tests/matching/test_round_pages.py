from dataclasses import astuple
from datetime import time

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from matching.models.matches import Match, Side
from matching.models.rounds import Round, Schedule
from matching.rounds.funnel import FEWEST_MATCHED, funnels_for
from matching.rounds.running import start_round
from matching.rounds.schedule import schedule_of
from members.models import Member
from safety.erasure import erase_for_member
from tests.factories import make_match, make_member, make_staff
from tests.matching.pools import age_matches, make_ready


@pytest.fixture
def operator(db):
    return make_staff("Operator")


def admin_url(name, *args):
    return reverse(f"admin:matching_{name}", args=args)


def api_url(name, *args):
    return reverse(f"api:{name}", args=args)


@pytest.fixture
def answered_round(community):
    """Five pairs: two mutual, one of them talking; one yes to a no; one opened; one ignored."""
    people = [make_member(community, contour=False) for _ in range(FEWEST_MATCHED)]
    matches = [make_match(*people[2 * n : 2 * n + 2], mutual=n < 2) for n in range(5)]
    round_, now = matches[0].round, timezone.now()
    Match.objects.update(round=round_)
    Round.objects.exclude(pk=round_.pk).delete()
    Round.objects.update(pairs=5, expected_mutual=1.25, finished_at=now)
    Match.objects.filter(pk=matches[0].pk).update(talking_at=now)
    for person, answer in zip(people[4:6], ["yes", "no"], strict=True):
        Side.objects.filter(member=person).update(answer=answer, answered_at=now, opened_at=now)
    Side.objects.filter(member=people[6]).update(opened_at=now)
    return Round.objects.get()


def test_an_operator_previews_then_runs_a_round_and_never_sees_a_member(
    operator, member, partner, pages, commit
):
    make_ready(member, partner)
    client, pool_id = pages(operator), member.community.pool_id
    with commit():
        started = client.post(admin_url("round_preview", pool_id))
    preview = client.get(started.url)
    assert "mails will go out, in about 1\xa0minute" in preview.text
    assertContains(preview, "Nothing was published")
    assert not Match.objects.exists()

    confirmation = client.get(admin_url("round_start", pool_id))
    for _ in range(2):  # a second press, after the round has ended
        with commit():
            started = client.post(admin_url("round_start", pool_id), confirmation.context["form"].initial)
    assert Round.objects.get(is_preview=False).pairs == Match.objects.count() == 1

    for page in (preview, client.get(started.url), client.get(admin_url("round_changelist"))):
        for private in (member.email, member.display_name):
            assertNotContains(page, private)
    assert client.get("/admin/matching/match/").status_code == 404


def test_a_round_under_way_shows_its_progress_and_refreshes(operator, community, pages):
    page = pages(operator).get(admin_url("round_change", start_round(pool=community.pool).pk))
    assertContains(page, '<progress max="100" value="0">')
    assert page["Refresh"]


def test_only_operators_reach_the_rounds(member, pages, api, client):
    round_ = start_round(pool=member.community.pool, is_preview=True)
    pool_id = round_.pool_id
    for outsider, refusal in [(member, 302), (make_staff("Moderator"), 403)]:
        browser, app = pages(outsider), api(outsider)
        for name, *args in [("round_dashboard",), ("round_changelist",), ("round_change", round_.pk)]:
            assert browser.get(admin_url(name, *args)).status_code == refusal
        for name in ["round_preview", "round_start"]:
            assert browser.post(admin_url(name, pool_id), {"after": 0}).status_code == refusal
        for name, *args in [("pools",), ("schedule", pool_id), ("rounds", pool_id), ("round", round_.pk)]:
            assert app.get(api_url(name, *args)).status_code == 403
        assert app.post(api_url("rounds", pool_id)).status_code == 403
        assert app.patch(api_url("schedule", pool_id), {"days": []}).status_code == 403
    assert Round.objects.count() == 1


def test_the_dashboard_sets_the_funnel_beside_the_field_study(operator, answered_round, pages, api):
    assert astuple(funnels_for(operator, [answered_round])[answered_round]) == (10, 7, 6, 5, 4, 2, 0, 0, 3.0)
    page = pages(operator).get(admin_url("round_dashboard"))
    assertContains(page, '<b>70%</b><br><span class="quiet">35%</span>')
    assertContains(page, f"Round {answered_round.pk}: 3 predicted, 5 actual.")
    assertContains(page, f"Round {answered_round.pk}: 1 predicted, 2 actual.")
    assert api(operator).get(api_url("round", answered_round.pk)).json()["funnel"]["mutual"] == 4


def test_a_small_rounds_totals_do_not_tell_an_operator_what_a_member_answered(operator, match, pages, api):
    def everything():
        dashboard = pages(operator).get(admin_url("round_dashboard")).context["rows"]
        page = pages(operator).get(admin_url("round_change", match.round_id)).context["funnel"]
        return dashboard, page, api(operator).get(api_url("round", match.round_id)).json()

    before = everything()
    match.sides.filter(member=match.first).update(
        answer="yes", answered_at=timezone.now(), opened_at=timezone.now()
    )
    assert everything() == before


def test_an_operator_who_dates_sees_no_funnel_while_their_own_match_is_open(
    operator, answered_round, pages, api
):
    def shown():
        return [
            bool(pages(operator).get(admin_url("round_dashboard")).context["rows"]),
            bool(pages(operator).get(admin_url("round_change", answered_round.pk)).context["funnel"]),
            bool(api(operator).get(api_url("round", answered_round.pk)).json()["funnel"]),
        ]

    Side.objects.filter(pk=Side.objects.last().pk).update(member=operator)
    assert shown() == [False] * 3
    age_matches(hours=72)
    assert shown() == [True] * 3


def test_an_operator_sets_the_days_time_and_zone(operator, community, pages):
    url = admin_url("schedule_change", schedule_of(community.pool_id).pk)
    typed = {"days": [0, 4], "time": "19:30", "time_zone": "Asia/Kolkata", "match_hours": 48, "floor": ""}
    typed["matches_each"] = 2
    assertContains(pages(operator).post(url, typed | {"floor": "nan"}), "Enter a number")
    assertContains(pages(operator).post(url, typed, follow=True), "Monday, Friday")
    schedule = Schedule.objects.get()
    assert (schedule.next_at.time(), schedule.floor) == (time(14), None)
    assert schedule.next_at.weekday() in {0, 4}


def test_the_api_edits_a_schedule_and_refuses_a_bad_one(operator, community, api):
    app, url = api(operator), api_url("schedule", community.pool_id)
    assert app.get(api_url("pools")).json()["results"] == [app.get(url).json()]
    for bad in [
        {"days": [7]},
        {"time_zone": "Mars/Olympus"},
        {"match_hours": 0},
        {"matches_each": 6},
        {"floor": "NaN"},
    ]:
        assert [error["param"] for error in app.patch(url, bad).json()["errors"]] == list(bad)
    assert app.patch(url, {"days": []}).json()["next_at"] is None
    assert app.get(api_url("schedule", 10**30)).status_code == 404


def test_the_api_previews_and_runs_a_round(operator, member, partner, api, commit):
    make_ready(member, partner)
    app, url = api(operator), api_url("rounds", member.community.pool_id)
    for asked, state in [({"is_preview": True}, "previewed"), ({}, "published")]:
        with commit():
            started = app.post(url, asked)
        assert (started.status_code, started.json()["progress"]) == (202, 0)
        ended = app.get(api_url("round", started.json()["id"])).json()
        assert (ended["state"], ended["progress"], ended["pairs"]) == (state, 100, 1)
    assert [round_["state"] for round_ in app.get(url).json()["results"]] == ["published", "previewed"]


def test_pages_and_endpoints_take_a_fixed_number_of_queries(
    operator, member, answered_round, pages, api, django_assert_num_queries
):
    schedule_of(answered_round.pool_id)
    for client, url, queries in [
        (api(member), api_url("next-round"), 5),
        (api(operator), api_url("rounds", answered_round.pool_id), 8),
        (api(operator), api_url("round", answered_round.pk), 10),
        (pages(operator), admin_url("round_changelist"), 11),
        (pages(operator), admin_url("round_dashboard"), 13),
    ]:
        with django_assert_num_queries(queries):
            assert client.get(url).status_code == 200


def test_a_rounds_totals_stand_whoever_is_erased(operator, answered_round):
    before = funnels_for(operator, [answered_round])
    for member in Member.objects.filter(sides__match__round=answered_round):
        erase_for_member(admin=operator, member=member, note="")
        assert funnels_for(operator, [answered_round]) == before
    assert not Side.objects.filter(match__round=answered_round).exists()
