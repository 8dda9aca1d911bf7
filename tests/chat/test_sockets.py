import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.conf import settings
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from chat.models import Message
from chat.socket_base import FRAMES, Close
from matching.models.matches import Match
from members.models import Member, Session
from tests.chat.sockets import App, Socket, make_couple
from tests.factories import PASSWORD, make_match, make_member


@pytest.fixture
def couple(site):
    wren, rowan, match = make_couple()
    return App(site, wren), App(site, rowan), match


def texts(frames):
    return [frame["text"] for frame in frames if frame["type"] == "message"]


def test_a_message_is_acknowledged_and_reaches_every_tab_of_both(couple):
    wren, rowan, match = couple
    sender, other_tab, partner = wren.listen(match), wren.listen(match), rowan.listen(match)
    id = str(uuid.uuid4())
    sender.say("Hello", id)
    assert sender.until("sent")[-1] == {"type": "sent", "id": id, "number": 1}
    mine, theirs = other_tab.next(), partner.next()
    assert (mine["text"], mine["mine"], theirs["text"], theirs["mine"]) == ("Hello", True, "Hello", False)
    assert sender.drain() == other_tab.drain() == partner.drain() == []


def test_a_retry_is_acknowledged_again_and_delivered_once(couple):
    wren, rowan, match = couple
    partner, id = rowan.listen(match), str(uuid.uuid4())
    for _ in range(2):
        sender = wren.listen(match)
        sender.say("Hello", id)
        assert sender.until("sent")[-1]["number"] == 1
    assert texts(partner.drain()) == ["Hello"]


def test_a_socket_resumes_after_its_cursor_however_much_it_missed(couple):
    wren, _, match = couple
    Message.objects.bulk_create(
        Message(match=match, number=n, sender=match.second, text=n) for n in range(1, 451)
    )
    assert texts(wren.socket(match, after=20).until("state")) == [str(n) for n in range(21, 451)]
    assert texts(wren.socket(match, after="9" * 50).until("state")) == []


def test_messages_sent_at_once_reach_everyone_in_one_order_without_gaps(couple):
    wren, rowan, match = couple
    sockets = [app.listen(match) for app in (wren, wren, rowan, rowan)]

    def talk(index):
        for n in range(10):
            sockets[index].say(f"{index}-{n}")
        return [frame for _ in range(10) for frame in sockets[index].until("sent")]

    with ThreadPoolExecutor(4) as threads:
        heard = list(threads.map(talk, range(4)))
    stored = list(match.messages.order_by("number").values_list("text", flat=True))
    assert len(stored) == 40
    assert [texts(frames + socket.drain()) for frames, socket in zip(heard, sockets, strict=True)] == [
        stored
    ] * 4


def test_a_message_whose_nudge_was_lost_comes_before_the_next_one(couple):
    wren, rowan, match = couple
    partner = rowan.listen(match)
    Message.objects.create(match=match, number=1, sender=match.first, text="unannounced")
    wren.say(match, "announced")
    assert texts([partner.next(), partner.next()]) == ["unannounced", "announced"]


def test_typing_and_reading_reach_the_partner(couple):
    wren, rowan, match = couple
    wren.say(match, "Hello")
    sender, reader = wren.listen(match), rowan.listen(match)
    reader.send("typing")
    assert sender.next() == {"type": "typing"}
    reader.send("read", number=1)
    assert sender.next()["partner_read"] == reader.next()["read"] == 1


def test_with_read_marks_off_reading_reaches_no_socket_of_the_partner(couple):
    wren, rowan, match = couple
    rowan.call("PUT", "chat-settings", read_marks=False)
    wren.say(match, "Hello")
    reader, sender, inbox = rowan.listen(match), wren.listen(match), wren.listen()
    reader.send("read", number=1)
    assert reader.next()["read"] == 1
    assert sender.drain() == inbox.drain() == []


def test_the_inbox_hears_of_unread_messages(couple):
    wren, rowan, match = couple
    inbox = rowan.listen()
    wren.say(match, "Hello")
    assert inbox.next() == {"type": "inbox", "unread": 1}


def test_bad_frames_are_refused_and_the_socket_lives_on(couple):
    wren, _, match = couple
    socket, id = wren.listen(match), str(uuid.uuid4())
    frames = [
        "",
        "[]",
        "[" * 9_000,
        b"\0",
        '{"type": []}',
        '{"type": "send"}',
        '{"type": "read", "number": -1}',
    ]
    for frame in [*frames, '{"type": "send", "id": "\\ud800", "text": "\\u0000"}']:
        socket.link.send(frame)
        assert socket.next()["type"] == "refused"
    socket.say("😀" * 4_001, id)
    refusal = socket.next()
    assert (refusal["id"], refusal["errors"][0]["code"]) == (id, "too_long")
    socket.say("😀" * 4_000)
    assert socket.next()["text"] == "😀" * 4_000


def test_a_huge_frame_or_a_flood_closes_the_socket(couple):
    wren, _, match = couple
    socket = wren.listen(match)
    socket.say("x" * 70_000)
    assert socket.close_code() == 1009
    socket = wren.listen(match)
    with pytest.raises(ConnectionClosed, match=str(Close.TOO_OFTEN.value)):
        [socket.drain() for _ in range(2 * FRAMES + 1)]


def test_a_cookie_counts_only_from_this_site(site, couple):
    wren, _, match = couple
    cookie = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={wren.token}"}
    assert Socket(site, match, headers=cookie | {"Origin": site.url}).next()["type"] == "state"
    for origin in [
        {},
        {"Origin": "null"},
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
    ]:
        assert Socket(site, match, headers=cookie | origin).close_code() == Close.WRONG_ORIGIN


def test_strangers_and_matches_without_two_yeses_get_no_socket(site, couple):
    wren, _, match = couple
    outsider = make_member(match.first.community, gender="man")
    assert Socket(site, match).close_code() == Socket(site).close_code() == Close.LOGGED_OUT
    assert Socket(site, match, headers={"X-Session-Token": "x" * 32}).close_code() == Close.LOGGED_OUT
    assert App(site, outsider).socket(match).close_code() == Close.NOT_FOUND
    assert wren.socket(make_match(match.first, outsider)).close_code() == Close.NOT_FOUND


def test_logging_out_cuts_that_logins_sockets_and_no_others(site, couple):
    wren, _, match = couple
    chat, inbox, elsewhere = wren.listen(match), wren.listen(), App(site, match.first).listen(match)
    wren.call("DELETE", "auth/session")
    assert chat.close_code() == inbox.close_code() == Close.LOGGED_OUT
    assert elsewhere.drain() == []


def test_changing_the_password_cuts_the_sockets_of_other_logins(site, couple):
    wren, _, match = couple
    thief = App(site, match.first)
    chat, inbox = thief.listen(match), thief.listen()
    wren.call(
        "POST", "auth/password/change", current_password=PASSWORD, new_password="a fresh sheet of paper"
    )
    assert chat.close_code() == inbox.close_code() == Close.LOGGED_OUT


def test_a_block_cuts_the_chats_sockets_and_updates_the_inbox(couple):
    wren, rowan, match = couple
    wren.say(match, "Hello")
    blocked, blocker, inbox = wren.listen(match), rowan.listen(match), rowan.listen()
    rowan.call("POST", f"matches/{match.public_id}/block")
    assert blocked.close_code() == blocker.close_code() == wren.socket(match).close_code() == Close.ENDED
    assert inbox.next() == {"type": "inbox", "unread": 0}


def test_erasure_cuts_the_sockets_of_both(couple):
    wren, rowan, match = couple
    chat, inbox, partner = wren.listen(match), wren.listen(), rowan.listen(match)
    wren.call("POST", "me/erase", password=PASSWORD)
    assert chat.close_code() == inbox.close_code() == Close.LOGGED_OUT
    assert partner.close_code() == Close.ENDED


LOSSES = {
    "ban": (
        lambda app, match: Member.objects.filter(pk=match.first_id).update(banned_at=timezone.now()),
        4401,
    ),
    "password": (lambda app, match: Member.objects.filter(pk=match.first_id).update(password="!"), 4401),
    "expiry": (
        lambda app, match: Session.objects.filter(pk=app.token).update(expire_date=match.created_at),
        4401,
    ),
    "end": (lambda app, match: Match.objects.filter(pk=match.pk).update(ended_at=timezone.now()), 4410),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_access_that_is_lost_without_a_nudge_stops_every_command_and_delivery(couple, loss):
    wren, rowan, match = couple
    sender, typist, reader, listener = (wren.listen(match) for _ in range(4))
    lose, code = LOSSES[loss]
    lose(wren, match)
    sender.say("Hello")
    typist.send("typing")
    reader.send("read", number=1)
    assert sender.close_code() == typist.close_code() == reader.close_code() == code
    assert not match.messages.exists()
    if loss == "end":
        Message.objects.create(match=match, number=1, sender=match.second, text="Too late")
        listener.send("ping")
    else:
        rowan.say(match, "Anyone there?")
    assert listener.close_code() == code
