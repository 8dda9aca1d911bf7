"""Several matches in one round: their cards, their mail, and what silence costs."""

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from matching.matches.answers import answer_match, leave_match, mark_opened
from matching.matches.fetching import match_for, waiting_sides
from matching.matches.tasks import follow_up_matches
from notifications.models import Notice
from notifications.outbox import notify
from tests.factories import make_hand
from tests.matching.pools import age_matches


@pytest.fixture
def sides(member):
    return [match_for(member, match.public_id) for match in make_hand(member)]


def url_of(side):
    return reverse("match", args=[side.match.public_id])


def main_of(response):
    return BeautifulSoup(response.text, "html.parser").main


def return_the_yes(side):
    answer_match(side=match_for(side.partner, side.match.public_id), answer="yes")


def test_home_shows_where_each_card_stands_and_none_changes_its_place(member, sides, pages):
    def home():
        page = main_of(pages(member).get(reverse("home")))
        assert [link["href"] for link in page.select(".hand a")] == [url_of(side) for side in sides]
        standings = [card["class"][0] for card in page.select(".hand li")]
        return standings, len(page.select(".hand svg")), page.select_one(".button")["href"]

    assert home() == (["face-down"] * 3, 0, url_of(sides[0]))
    mark_opened(side=sides[0])
    answer_match(side=sides[2], answer="no")
    assert home() == (["unanswered", "face-down", "no"], 2, url_of(sides[1]))
    answer_match(side=sides[1], answer="yes")
    assert home() == (["unanswered", "yes", "no"], 3, url_of(sides[0]))
    return_the_yes(sides[1])
    assert home() == (["unanswered", "mutual", "no"], 3, url_of(sides[0]))


def test_each_answer_leads_to_the_next_card_and_the_last_one_home(member, sides, pages):
    client = pages(member)
    for side, following in zip(sides, [*map(url_of, sides[1:]), reverse("home")], strict=True):
        assert main_of(client.get(url_of(side))).select(".turning")
        page = main_of(client.post(f"{url_of(side)}answer/", {"answer": "yes"}, follow=True))
        assert not page.select(".turning")
        assert page.select_one("a.button")["href"] == following


def test_a_round_sends_one_mail_one_reminder_and_one_word_of_the_end(member, sides, commit, mailoutbox):
    with commit():
        notify(member_ids=[member.pk], kind=Notice.Kind.MATCH, key=str(sides[0].match.round_id))
    answer_match(side=sides[0], answer="yes")
    for hours in [49, 1, 0, 23, 1]:
        if not hours:
            answer_match(side=sides[1], answer="yes")
        age_matches(hours=hours)
        with commit():
            follow_up_matches()
    subjects = [mail.subject for mail in mailoutbox if mail.to == [member.email]]
    assert subjects == ["You have 3 new matches", "2 matches are waiting", "2 matches have ended"]


@pytest.mark.parametrize("left", range(3))
def test_leaving_one_match_does_not_lose_the_reminder_of_the_others(member, sides, left, commit, mailoutbox):
    leave_match(side=sides[left])
    age_matches(hours=49)
    with commit():
        follow_up_matches()
    assert [mail.subject for mail in mailoutbox if mail.to == [member.email]] == ["2 matches are waiting"]


def test_a_member_is_back_in_the_rounds_only_once_no_match_is_open(member, sides):
    for side in sides:
        assert waiting_sides().filter(member=member).exists()
        answer_match(side=side, answer="yes")
        return_the_yes(side)
    assert not waiting_sides().filter(member=member).exists()


@pytest.mark.parametrize(
    ("rounds", "paused"), [("--", ""), ("---", "silent"), ("-n--", ""), ("n---", "silent")]
)
def test_the_automatic_pause_counts_rounds_and_one_answer_redeems_a_round(member, rounds, paused):
    for letter in rounds:
        matches = make_hand(member, 2)
        if letter == "n":
            answer_match(side=match_for(member, matches[0].public_id), answer="no")
        age_matches(days=7)
        follow_up_matches()
    member.refresh_from_db()
    assert member.paused == paused
