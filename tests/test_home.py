"""The home page shows the next step, and all else that is current."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils import timezone

from chat.messages import mark_read, send_message
from contours.models import PhotoJob
from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from matching.models.matches import Answer, Match
from members.consent import give_consent
from members.models import Member
from members.pausing import pause
from safety.blocks import unmatch
from safety.models import Decision
from safety.moderation import decide
from tests.factories import make_match, make_member
from tests.matching.rated import give_ratings


@pytest.fixture
def home(pages, member):
    return lambda: pages(member).get(reverse("home")).text


def test_getting_started_resumes_where_it_was_left(pages, community):
    newcomer = make_member(community, contour=False, consent=False, birth_date=None)

    def lands_on():
        return pages(newcomer).get(reverse("home"), follow=True).resolver_match.url_name

    assert lands_on() == "consent"
    give_consent(member=newcomer)
    assert lands_on() == "profile"
    newcomer.birth_date = "2000-01-01"
    newcomer.save()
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
    assert "A match to answer" in home()
    answer_match(side=side, answer=Answer.YES)
    assert "A message from <bdi>Rowan" in home()
    mark_read(side=match_for(member, mutual_match.public_id), number=message.number)
    assert "You said yes" in home()


def test_a_mutual_yes_that_nobody_follows_up_does_not_hold_the_page_for_ever(home, member, mutual_match):
    give_ratings([member])
    assert "Lift the veil" in home()
    Match.objects.update(mutual_at=timezone.now() - timedelta(days=3))
    assert "You’re in the next round" in home()


def test_seven_open_matches_and_a_chat_each_have_a_link_and_one_button_leads(
    home, community, member, partner, mutual_match
):
    send_message(side=match_for(partner, mutual_match.public_id), text="Hello")
    matches = [make_match(member, make_member(community, gender="man")) for _ in range(7)]
    urls = [reverse("match", args=[match.public_id]) for match in matches]
    chat = reverse("chat", args=[mutual_match.public_id])
    for match, answer, leads_to in zip(matches, ["yes", "no"] * 4, [*urls[1:], chat], strict=False):
        answer_match(side=match_for(member, match.public_id), answer=answer)
        page = BeautifulSoup(home(), "html.parser").main
        assert [link["href"] for link in page.select(".hand a")] == [
            reverse("match", args=[mutual_match.public_id]),
            *urls,
        ]
        assert page.select_one(f"a[href='{chat}']")
        assert [button["href"] for button in page.select(".button")] == [leads_to]


def test_an_end_is_news_for_two_days_but_not_to_whoever_left(
    home, pages, member, partner, outsider, mutual_match
):
    make_match(member, outsider, lasts=timedelta(hours=-1))
    unmatch(side=match_for(partner, mutual_match.public_id))
    assert "A match has ended" in home()
    assert "A chat has ended" in home()
    assert "has ended" not in pages(partner).get(reverse("home")).text
    long_ago = timezone.now() - timedelta(days=3)
    Match.objects.filter(mutual_at=None).update(deadline=long_ago)
    Match.objects.exclude(mutual_at=None).update(ended_at=long_ago)
    assert "has ended" not in home()


def test_a_warning_shows_for_two_weeks_and_a_dismissed_report_never(home, member, outsider):
    about = {"moderator": outsider, "address_hash": member.address_hash}
    decide(**about, action=Decision.Action.DISMISS)
    assert reverse("decisions") not in home()
    decide(**about, action=Decision.Action.WARN, message="Be kind.")
    assert "given you a warning" in home()
    Decision.objects.update(created_at=timezone.now() - timedelta(days=15))
    assert "given you a warning" not in home()


@pytest.mark.parametrize("answer", [None, "", "yes", "no"])
@pytest.mark.parametrize(("own", "by_admin"), [(True, False), (False, True), (True, True)])
def test_a_paused_member_is_promised_no_round_and_offered_resume_only_if_it_works(
    home, pages, member, partner, own, by_admin, answer
):
    give_ratings([member], 7)
    if own:
        pause(member=member)
    Member.objects.filter(pk=member.pk).update(paused_by_admin=by_admin)
    read = []
    if answer is not None:
        match = make_match(member, partner)
        if answer:
            answer_match(side=match_for(member, match.public_id), answer=answer)
        read = [pages(member).get(reverse(name, args=[match.public_id])).text for name in ["match", "block"]]
        assert reverse("match", args=[match.public_id]) in home()
    for page in [home(), *read]:
        assert "next round" not in page
        assert "back in the rounds" not in page
    assert (reverse("resume") in home()) == (not by_admin)
    assert ("Only they can lift that" in home()) == by_admin


def test_a_yes_is_not_promised_a_chat_after_adding_to_the_never_match_list(home, pages, member, match):
    answer_match(side=match_for(member, match.public_id), answer=Answer.YES)
    assert "no chat will open" not in home()
    pages(member).post(reverse("never-match"), {"text": "somebody@elsewhere.example"})
    assert "no chat will open" in home()
    assert "no chat will open" in pages(member).get(reverse("match", args=[match.public_id])).text
