"""What those who get no match are told, and asking for fewer matches."""

from datetime import date

import pytest
from django.urls import reverse

from matching.rounds.running import run_round
from matching.rounds.schedule import schedule_of
from members.models import Member
from notifications.preferences import set_preferences
from tests.factories import make_member
from tests.matching.pools import age_matches, make_ready
from tests.promises.routes import undone


@pytest.fixture
def told(member, api, pages, commit, mailoutbox):
    """Runs a round. Returns the member's reason, having checked that their one mail and home say it too."""

    def run():
        mailoutbox.clear()
        with commit():
            run_round(pool=member.community.pool)
        status = api(member).get(reverse("api:next-round")).json()
        [mail] = [mail for mail in mailoutbox if mail.to == [member.email]]
        assert mail.subject == "No match for you this round"
        assert status["message"] in mail.body
        assert status["message"] in pages(member).get(reverse("home")).text
        return status["reason"]

    return run


def test_the_reason_is_the_true_one(told, member, partner):
    make_ready(member)
    assert told() == "nobody_new"
    make_ready(partner)
    Member.objects.filter(pk=partner.pk).update(age_min=60, age_max=70)
    assert told() == "no_age"


def test_whoever_has_met_everybody_hears_that_nobody_was_new(told, member, partner):
    make_ready(member, partner)
    run_round(pool=member.community.pool)
    age_matches(days=7)
    assert told() == "nobody_new"


@pytest.mark.parametrize("others", [[], [date(1960, 1, 1)]], ids=["alone", "with somebody too old"])
@pytest.mark.parametrize("born", [date(2000, 1, 1), date(1960, 1, 1)], ids=["fits", "too old"])
def test_somebody_who_has_listed_a_member_is_like_somebody_who_never_joined(told, member, api, others, born):
    Member.objects.filter(pk=member.pk).update(age_max=40)
    make_ready(member)
    for day in others:
        make_ready(make_member(member.community, gender="man", birth_date=day))
    with undone():
        without = told()
    ex = make_member(member.community, gender="man", birth_date=born)
    make_ready(ex)
    assert api(ex).post(reverse("api:never-match"), {"text": member.email}).status_code < 300
    assert told() == without


def test_a_preview_tells_nobody_and_the_mail_can_be_turned_off(member, commit, mailoutbox):
    make_ready(member)
    with commit():
        run_round(pool=member.community.pool, is_preview=True)
    set_preferences(member=member, changes={"left_out": {"mail": False}})
    with commit():
        run_round(pool=member.community.pool)
    assert mailoutbox == []


def test_a_member_asks_for_fewer_on_the_page_or_in_the_api(member, community, pages, api):
    def matches():
        with undone():
            run_round(pool=community.pool)
            return member.sides.count()

    make_ready(member)
    make_ready(*(make_member(community, f"Man {n}", gender="man") for n in range(4)))
    assert schedule_of(community.pool_id).matches_each == 3
    typed = {"display_name": "Wren", "birth_date": "2000-01-01", "gender": "woman", "seeks": "man"}
    assert pages(member).post(reverse("profile"), typed | {"most_matches": 1}).status_code == 302
    assert matches() == 1
    for asked, given in [(2, 2), (None, 4)]:  # she is on the scarce side
        assert api(member).patch(reverse("api:me"), {"most_matches": asked}).json()["most_matches"] == asked
        assert matches() == given
    for bad in [0, 6, "few"]:
        assert api(member).patch(reverse("api:me"), {"most_matches": bad}).status_code == 400
        assert pages(member).post(reverse("profile"), typed | {"most_matches": bad}).status_code == 200
