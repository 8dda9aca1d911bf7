"""The question "Did you meet?"."""

from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db.models import F
from django.urls import reverse

from chat.swaps import offer_contact
from matching.matches.fetching import match_for
from matching.matches.tasks import follow_up_matches
from matching.models.matches import Match
from safety.blocks import unmatch
from tests.promises.leaks import comparable
from tests.promises.routes import Visitor, give_belongings, pages_of


@pytest.fixture
def after(member, partner, mutual_match, commit, mailoutbox):
    """The two have swapped. `after(days)` lets more time pass, and returns who has been asked so far."""
    for each in (member, partner):
        offer_contact(side=match_for(each, mutual_match.public_id), contact="@somebody")

    def wait(days):
        moments = ["deadline", "mutual_at", "swapped_at", "asked_at"]
        Match.objects.update(**{name: F(name) - timedelta(days=days) for name in moments})
        with commit():
            follow_up_matches()
        return sorted(mail.to[0] for mail in mailoutbox if mail.subject == "Did you meet?")

    return wait


def test_both_are_asked_once_a_week_after_the_swap_and_for_two_weeks(after, member, partner, pages):
    both = [partner.email, member.email]
    for days, mailed, on_home in [(6, [], False), (1, both, True), (13, both, True), (2, both, False)]:
        assert after(days) == mailed
        assert ("Did you meet <bdi>Rowan" in pages(member).get(reverse("home")).text) == on_home


def test_nobody_is_asked_about_an_ended_chat(after, partner, mutual_match):
    unmatch(side=match_for(partner, mutual_match.public_id))
    assert after(7) == []


def test_an_upgrade_does_not_ask_about_swaps_of_long_ago(after):
    assert after(30) == []


def test_an_answer_ends_the_question_and_offers_a_pause(after, member, mutual_match, pages):
    client, url = pages(member), reverse("met", args=[mutual_match.public_id])
    assert client.post(url, {"met": "yes"}).url == reverse("match", args=[mutual_match.public_id])
    after(7)
    assert "Choose one of the answers" in client.post(url, {"met": "maybe"}, follow=True).text
    assert reverse("pause") in client.post(url, {"met": "yes"}, follow=True).text
    assert "Did you meet" not in client.get(reverse("home")).text
    assert member.sides.get().met == "yes"


def test_the_api_asks_and_takes_the_answer_and_the_export_has_it(after, member, mutual_match, api):
    app, url = api(member), reverse("api:met", args=[mutual_match.public_id])
    assert app.put(url, {"met": "no"}).json()["errors"][0]["code"] == "not_asked"
    after(7)
    assert app.get(reverse("api:matches")).json()["results"][0]["asks_if_met"]
    assert app.put(url, {"met": "no"}).json().items() >= {"met": "no", "asks_if_met": False}.items()
    assert app.get(reverse("api:export")).json()["matches"][0]["met"] == "no"


def test_nothing_that_the_partner_can_fetch_shows_the_answer(after, member, partner, mutual_match, api):
    after(7)
    give_belongings(member)
    visitor, urls = Visitor(member), pages_of(member, mutual_match)

    def seen():
        cache.clear()  # of rate limits
        return [comparable(visitor.ask("get", url)) for url in urls]

    seen()  # opens the match
    before = seen()
    assert (
        api(partner).put(reverse("api:met", args=[mutual_match.public_id]), {"met": "yes"}).status_code == 200
    )
    assert seen() == before
