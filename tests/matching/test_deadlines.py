from datetime import timedelta

import pytest

from matching.matches.answers import answer_match, leave_match, mark_opened
from matching.matches.tasks import follow_up_matches
from matching.models.matches import Answer
from matching.rounds.running import run_round
from members.pausing import resume
from notifications.models import Notice
from tests.factories import make_match, make_member
from tests.matching.pools import age_matches, make_ready, open_match_of


def notices(member, kind):
    return member.notices.filter(kind=kind).count()


def test_an_unopened_match_gets_one_reminder_on_its_last_day(match, member, partner):
    mark_opened(side=open_match_of(partner))
    for hours, reminders in [(47, 0), (2, 1), (2, 1)]:
        age_matches(hours=hours)
        follow_up_matches()
        assert notices(member, Notice.Kind.REMINDER) == reminders
    assert notices(partner, Notice.Kind.REMINDER) == 0


def test_the_reminder_comes_even_if_the_other_has_said_no_and_left(match, member, partner):
    answer_match(side=open_match_of(partner), answer=Answer.NO)
    leave_match(side=open_match_of(partner))
    age_matches(hours=49)
    follow_up_matches()
    assert notices(member, Notice.Kind.REMINDER) == 1


def test_a_match_that_ran_out_during_downtime_gets_no_reminder(match):
    age_matches(hours=73)
    follow_up_matches()
    assert not Notice.objects.exists()


def offer(member, history):
    """A match for each letter: ignored (-), answered (n), or left (l)."""
    for letter in history:
        make_match(member, make_member(member.community, gender="man", contour=False))
        if letter == "n":
            answer_match(side=open_match_of(member), answer=Answer.NO)
        elif letter == "l":
            leave_match(side=open_match_of(member))
        age_matches(days=7)
        follow_up_matches()
    member.refresh_from_db()


@pytest.mark.parametrize(
    ("history", "paused"), [("--", 0), ("---", 1), ("--n--", 0), ("n---", 1), ("-l-", 0)]
)
def test_three_unanswered_matches_in_a_row_pause_a_member_who_is_told_once(member, history, paused):
    offer(member, history)
    follow_up_matches()
    assert member.paused == ("silent" if paused else "")
    assert notices(member, Notice.Kind.PAUSED) == paused


def test_after_resuming_the_count_starts_again(member):
    offer(member, "---")
    resume(member=member)
    for paused in ["", "", "silent"]:
        make_match(member, make_member(member.community, contour=False), lasts=timedelta())
        follow_up_matches()
        member.refresh_from_db()
        assert member.paused == paused


def test_the_third_match_counts_only_from_its_deadline_and_then_before_any_round(member, partner, outsider):
    offer(member, "--")
    make_match(member, partner)
    follow_up_matches()
    assert notices(member, Notice.Kind.PAUSED) == 0

    make_ready(member, partner, outsider)
    age_matches(hours=72)
    assert run_round(pool=member.community.pool).left_out["paused"] == 1
