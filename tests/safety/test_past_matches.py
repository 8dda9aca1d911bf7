import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from chat.messages import send_message
from chat.models import Message
from matching.matches.fetching import match_for
from members.models import Member
from safety import blocks, retention
from safety.erasure import erase_own_account
from safety.models import Report
from safety.moderation import decide
from safety.reports import MOST_MESSAGES, report_match
from tests.factories import PASSWORD, make_match, make_staff
from tests.promises.routes import undone
from tests.safety.test_reports import WAYS_OUT, pass_time


@pytest.fixture
def read(pages, member):
    def words_of(name, match=None):
        page = pages(member).get(reverse(name, args=[match.public_id] if match else []))
        return " ".join(strip_tags(page.text).split())

    return words_of


def test_ended_chats_are_told_apart_by_ones_own_words_and_deeds(read, member, outsider, quarrel):
    other = make_match(member, outsider, mutual=True)
    for text in ["Do you <i>row</i>?", "Goodbye"]:
        send_message(side=match_for(member, other.public_id), text=text)
    blocks.unmatch(side=match_for(member, other.public_id))
    report_match(side=match_for(member, quarrel.public_id), reason="threat")

    _heading, newer, older = read("past-matches").split("A chat that ended on")
    assert "You first wrote “Do you &lt;i&gt;row&lt;/i&gt;?” You last wrote “Goodbye” You left it" in newer
    assert "It has 2 messages. You last wrote “Hello” You blocked them" in older
    assert ("Block" in newer, "Block" in older) == (True, False)
    assert ("is waiting for a moderator" in newer, "is waiting for a moderator" in older) == (False, True)

    Report.objects.update(decided_at=quarrel.created_at)
    for form in ("report", "block"):
        assert "You last wrote “Hello”" in read(form, quarrel)
        assert "A moderator has dealt with your report" in read(form, quarrel)


def test_the_forms_name_the_partner_in_a_running_chat_only(read, member, outsider, mutual_match):
    assert "Block Rowan?" in read("block", mutual_match)
    assert "Report Rowan" in read("report", mutual_match)
    unanswered = read("report", make_match(member, outsider))
    assert "Your open match" in unanswered
    assert "Alder" not in unanswered


def test_nothing_shows_how_the_partner_left_or_that_they_reported(read, partner, quarrel):
    seen = set()
    for leave in [*WAYS_OUT.values(), lambda side: report_match(side=side, reason="other")]:
        with undone():
            leave(match_for(Member.objects.get(email=partner.email), quarrel.public_id))
            pages = read("past-matches") + read("report", quarrel) + read("block", quarrel)
            seen.add(re.sub(r"\d\d:\d\d", "", pages))
    (pages,) = seen
    assert "Rowan" not in pages
    assert "vile" not in pages


def test_the_form_promises_no_conversation_that_has_been_deleted(read, member, quarrel):
    blocks.unmatch(side=match_for(member, quarrel.public_id))
    assert "and this conversation" in read("report", quarrel)
    pass_time(retention.ENDED_CHAT + timedelta(hours=1))
    assert "conversation" not in read("report", quarrel)
    assert "We hold no messages from this chat" in read("report", quarrel)


def test_no_form_is_offered_once_nothing_is_left_of_the_partner(read, partner, quarrel):
    erase_own_account(member=partner, password=PASSWORD)
    assert "Send report" in read("report", quarrel)
    pass_time(retention.DEPARTURE + timedelta(hours=1))
    assert "Send report" not in read("report", quarrel)
    assert "nobody left to block or report" in read("report", quarrel)


def test_a_report_of_a_long_chat_keeps_its_end_and_says_so(read, member, partner, mutual_match):
    numbers = range(1, MOST_MESSAGES + 21)
    Message.objects.bulk_create(
        Message(match=mutual_match, number=n, sender=partner, text="Hi") for n in numbers
    )
    assert "the last 500 messages" in read("report", mutual_match)

    def kept():
        report_match(side=match_for(member, mutual_match.public_id), reason="other", block=False)
        copies = [report.evidence["messages"] for report in Report.objects.order_by("pk")]
        return [(copy[0]["number"], copy[-1]["number"]) for copy in copies]

    assert kept() == kept() == [(21, 520)]
    send_message(side=match_for(partner, mutual_match.public_id), text="More")
    assert kept() == [(21, 520), (22, 521)]


def test_a_match_that_a_ban_ended_is_not_called_the_members_doing(pages, member, outsider, mutual_match):
    blocks.unmatch(side=match_for(member, make_match(member, outsider).public_id))
    moderator = make_staff("Moderator")
    for action in ["ban", "lift"]:
        decide(moderator=moderator, address_hash=member.address_hash, action=action)
    left, ended = pages(member).get(reverse("past-matches")).text.split("A chat that ended on")
    assert ("You left it" in left, "You left it" in ended) == (True, False)
