"""The home page shows the one next thing."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from chat.messages import mark_read, send_message
from contours.models import PhotoJob
from contours.own import give_consent
from matching.matches import answer_match, match_for
from matching.models.matches import Answer, Match
from members.profiles import pause
from tests.factories import make_match, make_member
from tests.matching.rated import give_ratings


@pytest.fixture
def home(pages, member):
    return lambda: pages(member).get(reverse("home")).text


def test_getting_started_resumes_where_it_was_left(pages, community):
    newcomer = make_member(community, contour=False, birth_date=None)

    def lands_on():
        return pages(newcomer).get(reverse("home"), follow=True).resolver_match.url_name

    assert lands_on() == "profile"
    newcomer.birth_date = "2000-01-01"
    newcomer.save()
    assert lands_on() == "consent"
    give_consent(member=newcomer)
    assert lands_on() == "photo"
    PhotoJob.objects.create(member=newcomer, deadline=timezone.now() + timedelta(minutes=1))
    assert lands_on() == "photo-job"
    PhotoJob.objects.update(deadline=timezone.now())
    assert lands_on() == "photo"


def test_ratings_come_first_and_then_the_countdown(home, member):
    give_ratings([member], 7)
    assert "Rate 3 made-up faces" in home()
    member.ratings.all().delete()
    give_ratings([member], 10)
    assert "You’re in the next round" in home()
    pause(member=member)
    assert "You’re taking a break" in home()


def test_a_match_to_answer_comes_before_messages_and_messages_before_waiting(
    home, member, partner, outsider, mutual_match
):
    message = send_message(side=match_for(partner, mutual_match.public_id), text="Hello")
    side = match_for(member, make_match(member, outsider).public_id)
    assert "A new match" in home()
    answer_match(side=side, answer=Answer.YES)
    assert "A message from <bdi>Rowan" in home()
    mark_read(side=match_for(member, mutual_match.public_id), number=message.number)
    assert "You said yes" in home()


def test_a_mutual_yes_that_nobody_follows_up_does_not_hold_the_page_for_ever(home, member, mutual_match):
    give_ratings([member])
    assert "Lift the veil" in home()
    Match.objects.update(mutual_at=timezone.now() - timedelta(days=3))
    assert "You’re in the next round" in home()
