from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core import mail
from django.db import IntegrityError, connection
from django.urls import reverse
from django.utils import timezone

from contours.maths.geometry.drawing import svg
from matching.matches.answers import answer_match, leave_match
from matching.matches.fetching import match_for
from matching.matches.tasks import follow_up_matches
from matching.models.matches import Answer, Match
from members.models import Block, Member
from notifications.models import Notice
from safety.blocks import block
from safety.models import Decision
from safety.moderation import decide
from tests.factories import make_match


@pytest.fixture
def say(api, match):
    return lambda who, answer: api(who).put(reverse("api:answer", args=[match.public_id]), {"answer": answer})


@pytest.mark.parametrize(
    ("mine", "theirs", "stage"),
    [("yes", "yes", "mutual"), ("yes", "no", "open"), ("no", "yes", "open"), ("no", "no", "open")],
)
def test_only_two_yeses_open_a_chat(say, member, partner, mine, theirs, stage):
    say(member, mine)
    assert say(partner, theirs).json()["stage"] == stage


def test_the_name_and_the_exact_contour_wait_for_two_yeses(pages, say, member, partner, match):
    def shown():
        page = pages(member).get(reverse("match", args=[match.public_id])).text
        answer = say(member, "yes").text
        exact = svg(partner.contour.points)
        return {partner.display_name in page, partner.display_name in answer, exact in page}

    assert shown() == {False}
    say(partner, "yes")
    assert shown() == {True}


def test_a_mutual_yes_is_mailed_once_to_each(say, member, partner, commit):
    with commit():
        for who in (member, partner, partner, member):
            assert say(who, "yes").status_code == 200
    assert sorted(message.to[0] for message in mail.outbox) == [partner.email, member.email]


def test_an_answer_can_be_changed_until_the_match_is_mutual(say, member, partner):
    say(member, "no")
    say(partner, "yes")
    assert say(member, "yes").json()["stage"] == "mutual"
    assert say(member, "no").json()["errors"][0]["code"] == "closed"


def test_a_match_takes_no_answer_after_its_deadline(say, api, member, partner, match):
    say(partner, "yes")
    Match.objects.update(deadline=timezone.now())
    assert say(member, "yes").status_code == 400
    assert api(member).get(reverse("api:match", args=[match.public_id])).json()["partner"] is None


def test_a_match_stays_answerable_when_filters_change(say, member, partner):
    Member.objects.update(seeks_woman=False, seeks_man=False, age_min=80, paused="chosen")
    say(member, "yes")
    assert say(partner, "yes").json()["stage"] == "mutual"


@pytest.mark.parametrize("since", ["left", "listed", "suspended"])
def test_a_yes_counts_for_nothing_once_its_giver_is_out(say, member, partner, match, since):
    say(partner, "yes")
    if since == "left":
        leave_match(side=match_for(partner, match.public_id))
    elif since == "listed":
        Block.objects.create(member=partner, address_hash=member.address_hash, kind=Block.Kind.LISTED)
    else:
        Member.objects.filter(pk=partner.pk).update(suspended_until=timezone.now() + timedelta(days=1))
    assert say(member, "yes").json()["stage"] == "open"


@pytest.mark.parametrize("suspended_first", [True, False])
@pytest.mark.parametrize("ending", ["lifted", "runs out", "too late", "blocked meanwhile"])
def test_two_yeses_open_the_chat_once_a_suspension_is_over(
    say, member, partner, outsider, match, ending, suspended_first
):
    suspended, other = (member, partner) if suspended_first else (partner, member)
    about = {"moderator": outsider, "address_hash": suspended.address_hash}
    say(suspended, "yes")
    decide(**about, action=Decision.Action.SUSPEND)
    say(other, "yes")
    follow_up_matches()
    assert Match.objects.get().mutual_at is None

    if ending == "too late":
        Match.objects.update(deadline=timezone.now())
    elif ending == "blocked meanwhile":
        block(side=match_for(other, match.public_id))
    if ending == "runs out":
        Member.objects.filter(pk=suspended.pk).update(suspended_until=timezone.now())
        follow_up_matches()
    else:
        decide(**about, action=Decision.Action.LIFT)
    opens = ending in {"lifted", "runs out"}
    assert Match.objects.get().is_chatting == opens
    follow_up_matches()
    assert Notice.objects.filter(kind=Notice.Kind.MUTUAL).count() == (2 if opens else 0)


def test_an_outsider_finds_no_match(say, pages, outsider, match):
    assert say(outsider, "yes").status_code == 404
    assert pages(outsider).get(reverse("match", args=[match.public_id])).status_code == 404


def test_a_pair_is_matched_once(member, partner, match):
    with pytest.raises(IntegrityError):
        make_match(partner, member)


def test_two_yeses_at_the_same_instant_open_one_chat(transactional_db, member, partner, match):
    together = Barrier(2)

    def say_yes(who):
        side = match_for(who, match.public_id)
        together.wait()
        answer_match(side=side, answer=Answer.YES)
        connection.close()

    with ThreadPoolExecutor() as threads:
        list(threads.map(say_yes, [member, partner]))

    assert Match.objects.get().is_chatting
    assert Notice.objects.filter(kind=Notice.Kind.MUTUAL).count() == 2
