import uuid
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from chat.chats import Ended, inbox_for, state_of, unread_count
from chat.messages import MESSAGES_A_MINUTE, clean_text, mark_read, send_message, set_read_marks
from chat.models import Message, Seat
from chat.nudges import announce_end
from chat.personal_data import export_data
from chat.swaps import offer_contact, withdraw_contact
from chat.transcripts import delete_ended_chats, transcript
from chat.unread import notify_of_unread
from common.limits import TooOften
from matching.matches.answers import leave_match
from matching.matches.fetching import match_for
from notifications.models import Notice
from tests.factories import make_match


@pytest.fixture
def mine(member, mutual_match):
    return match_for(member, mutual_match.public_id)


@pytest.fixture
def theirs(partner, mutual_match):
    return match_for(partner, mutual_match.public_id)


def notices(member):
    notify_of_unread()
    return Notice.objects.filter(member=member, kind=Notice.Kind.MESSAGES)


@pytest.mark.parametrize("text", ["👩🏽‍🔬 ❤️", "שלום\nمرحبا", "one\n\n  two", "<b>&amp;</b>", "😀" * 4_000])
def test_text_is_stored_as_written(mine, text):
    send_message(side=mine, text=text)
    assert Message.objects.get().text == text


@given(st.text(st.characters(exclude_categories=[])).map("x{}".format))
def test_cleaned_text_can_be_stored_and_is_clean_for_good(text):
    clean = clean_text(text, longest=4_000)
    assert b"\0" not in clean.encode()
    assert clean_text(clean, longest=4_000) == clean


@pytest.mark.parametrize(("text", "code"), [(" \n", "blank"), ("x" * 4_001, "too_long")])
def test_an_empty_or_overlong_message_is_refused(mine, text, code):
    with pytest.raises(ValidationError) as refusal:
        send_message(side=mine, text=text)
    assert refusal.value.code == code


def test_an_id_belongs_to_its_sender(mine, theirs):
    id = uuid.uuid4()
    sent = [send_message(side=side, text="Hi", client_id=id).number for side in (mine, mine, theirs)]
    assert sent == [1, 1, 2]


def test_a_flood_of_messages_is_refused(mine):
    with pytest.raises(TooOften):
        [send_message(side=mine, text="Hi") for _ in range(2 * MESSAGES_A_MINUTE + 1)]


def test_a_match_is_talking_once_both_have_written(mine, theirs, mutual_match):
    for side in (mine, mine):
        send_message(side=side, text="Hi")
    mutual_match.refresh_from_db()
    assert mutual_match.talking_at is None
    reply = send_message(side=theirs, text="Hi")
    send_message(side=mine, text="Hi")
    mutual_match.refresh_from_db()
    assert mutual_match.talking_at == reply.sent_at


def test_nothing_is_sent_before_two_yeses(member, match):
    with pytest.raises(Ended):
        send_message(side=match_for(member, match.public_id), text="Hi")


def test_nothing_is_sent_by_a_member_who_has_yet_to_see_the_end(mine, theirs):
    leave_match(side=theirs)
    with pytest.raises(Ended):
        send_message(side=mine, text="Hi")


def test_unread_counts_what_partners_wrote_past_the_marker(member, partner, outsider, mine, theirs):
    other = match_for(outsider, make_match(member, outsider, mutual=True).public_id)
    for side in (theirs, mine, theirs, theirs, other):
        send_message(side=side, text="Hi")
    mark_read(side=mine, number=2)
    assert (unread_count(member), unread_count(partner)) == (3, 1)
    assert [(side.partner, side.unread) for side in inbox_for(member)] == [(outsider, 1), (partner, 2)]
    leave_match(side=theirs)
    assert (unread_count(member), len(inbox_for(member))) == (1, 1)


def test_the_read_marker_moves_neither_back_nor_past_the_end(mine, theirs):
    send_message(side=theirs, text="Hi")
    for number in (99, 0):
        mark_read(side=mine, number=number)
        assert state_of(mine).read == state_of(theirs).partner_read == 1


def test_with_read_marks_off_none_is_given_or_seen_even_later(member, mine, theirs):
    set_read_marks(member=member, shown=False)
    for side in (mine, theirs):
        send_message(side=side, text="Hi")
    for side in (mine, theirs):
        mark_read(side=side, number=2)
    assert (state_of(mine).partner_read, state_of(theirs).partner_read, unread_count(member)) == (0, 0, 0)
    set_read_marks(member=member, shown=True)
    assert state_of(theirs).partner_read == 0


def test_unread_messages_make_one_notice_that_waits_and_goes_when_they_are_read(partner, mine, theirs):
    for _ in range(3):
        send_message(side=mine, text="Hi")
    assert notices(partner).get().due_at > timezone.now() + timedelta(minutes=9)
    mark_read(side=theirs, number=2)
    assert notices(partner).exists()
    mark_read(side=theirs, number=3)
    assert not notices(partner).exists()
    send_message(side=mine, text="Hi")
    assert notices(partner).exists()


def test_a_message_that_is_read_at_once_makes_no_notice_for_either(member, partner, mine, theirs):
    send_message(side=mine, text="Hi")
    mark_read(side=theirs, number=1)
    assert not notices(partner).exists()
    assert not notices(member).exists()
    assert not Message.objects.get().awaits_sweep


def test_ending_a_chat_withdraws_its_notices(partner, mine):
    send_message(side=mine, text="Hi")
    assert notices(partner).exists()
    send_message(side=mine, text="Still there?")
    leave_match(side=mine)
    announce_end(side=mine)
    assert not notices(partner).exists()


def test_contact_details_show_only_when_both_have_offered(mine, theirs, mutual_match):
    offer_contact(side=mine, contact=" @wren ")
    assert (state_of(theirs).partner_offered, state_of(theirs).partner_contact) == (True, None)
    withdraw_contact(side=mine)
    offer_contact(side=theirs, contact="@rowan")
    assert (state_of(theirs).partner_offered, state_of(mine).partner_contact) == (False, None)
    offer_contact(side=mine, contact="@wren")
    assert (state_of(mine).partner_contact, state_of(theirs).partner_contact) == ("@rowan", "@wren")
    mutual_match.refresh_from_db()
    assert mutual_match.swapped_at


def test_a_swap_cannot_be_taken_back_once_the_partners_details_are_seen(mine, theirs):
    offer_contact(side=theirs, contact="@rowan")
    for _retry in range(2):
        offer_contact(side=mine, contact="@wren")
    with pytest.raises(ValidationError, match="already swapped"):
        withdraw_contact(side=mine)


def test_a_transcript_outlasts_erasure_until_ended_chats_are_deleted(member, partner, outsider, mine, theirs):
    running = match_for(member, make_match(member, outsider, mutual=True).public_id)
    for side, text in [(mine, "Hi"), (theirs, "Rude"), (running, "Kept")]:
        send_message(side=side, text=text)
    offer_contact(side=mine, contact="@wren")
    leave_match(side=theirs)
    partner.delete()
    delete_ended_chats(before=timezone.now() - timedelta(days=1))
    assert [(line["mine"], line["text"]) for line in transcript(mine, last=2)] == [
        (True, "Hi"),
        (False, "Rude"),
    ]
    delete_ended_chats(before=timezone.now())
    assert (Message.objects.get().text, Seat.objects.count()) == ("Kept", 0)


def test_an_export_holds_what_the_member_wrote_and_nothing_of_the_partners(member, mine, theirs):
    for side, word in [(mine, "wren"), (theirs, "rowan")]:
        send_message(side=side, text=word)
        offer_contact(side=side, contact=f"@{word}")
    [chat] = export_data(member)["chats"]
    assert ([message["text"] for message in chat["messages"]], chat["contact"]) == (["wren"], "@wren")
    assert "rowan" not in str(chat)
