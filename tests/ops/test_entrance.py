"""What a request passes before Django sees it."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.urls import reverse

from mkq.hosting.bodies import SMALL, Limit, Room, limit_bodies
from mkq.hosting.turns import take_turns
from tests.chat.sockets import App
from tests.factories import make_community, make_member

LARGE = 2 * SMALL


def run(scenario):
    """In a thread, as a browser test may have left a loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(scenario(), 20)).result()


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


async def read_and_answer(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    scope["served"].set()
    await scope["may_answer"].wait()
    await send({"type": "http.response.start", "status": 200})


class Request:
    def __init__(self, application, size=0, *, whole=True):
        self.chunks, self.sent = asyncio.Queue(), []
        self.served, self.may_answer = asyncio.Event(), asyncio.Event()
        self.chunks.put_nowait({"type": "http.request", "body": bytes(size // 2), "more_body": not whole})
        scope = {"path": "/", "method": "POST", "headers": [(b"content-length", b"%d" % size)]}
        scope |= {"served": self.served, "may_answer": self.may_answer}
        self.task = asyncio.create_task(application(scope, self.chunks.get, self.send))

    async def send(self, event):
        self.sent.append(event)

    async def refusal(self):
        await self.task
        return self.sent[0]["status"], json.loads(self.sent[1]["body"])["errors"][0]["code"]


def limited(room, **options):
    return limit_bodies(read_and_answer, default=Limit(LARGE, "Too large.", room, **options), by_path={})


def test_a_body_that_finds_no_room_waits_unread_and_a_small_one_passes():
    async def scenario():
        application = limited(Room(2 * LARGE))
        first, _second, third, small = (Request(application, size) for size in [LARGE] * 3 + [100])
        await settle()
        assert small.served.is_set()
        assert not third.chunks.empty()
        first.may_answer.set()
        await third.served.wait()

    run(scenario)


def test_a_body_that_waits_too_long_for_room_is_told_to_try_again():
    async def scenario():
        application = limited(Room(LARGE, longest_wait=0.05))
        _first, second = Request(application, LARGE), Request(application, LARGE)
        assert await second.refusal() == (429, "busy")

    run(scenario)


@pytest.mark.parametrize("patience", ["longest_silence", "longest_read"])
def test_a_stalled_body_is_refused_and_gives_its_room_back(patience):
    async def scenario():
        room = Room(LARGE)
        stalled = Request(limited(room, **{patience: 0.05}), LARGE, whole=False)
        assert await stalled.refusal() == (408, "too_slow")
        assert room.free == LARGE

    run(scenario)


def test_one_sender_has_one_body_in_the_room():
    async def scenario():
        room = Room(10, longest_wait=0.05)
        async with room.taken(1, sender="wren"), room.taken(1, sender="rowan"):
            with pytest.raises(Exception, match="busy"):
                async with room.taken(1, sender="wren"):
                    pass

    run(scenario)


def test_requests_take_turns_and_one_that_is_still_arriving_takes_none():
    async def scenario():
        lane = asyncio.Semaphore(2)
        application = take_turns(read_and_answer, lambda scope: lane)
        requests = [Request(application, whole=whole) for whole in [False, True, True, True, True]]
        await settle()
        assert [request.served.is_set() for request in requests] == [False, True, True, False, False]
        requests[1].may_answer.set()
        await settle()
        assert [request.served.is_set() for request in requests[3:]] == [True, False]
        requests[2].task.cancel()
        await settle()
        assert requests[4].served.is_set()

    run(scenario)


def test_a_request_that_hangs_keeps_others_waiting_only_for_a_turn():
    async def scenario():
        lane = asyncio.Semaphore(1)
        application = take_turns(read_and_answer, lambda scope: lane, longest_turn=0.05)
        _hanging, other = Request(application), Request(application)
        await other.served.wait()

    run(scenario)


def first_answer(site, route, token):
    """To the headers of a 30 MB upload. The server asks for the body with a 100, once it reads."""
    lines = [f"POST {reverse(route)} HTTP/1.1", "Host: 127.0.0.1", f"Content-Length: {30 * 2**20}"]
    lines += ["Content-Type: multipart/form-data; boundary=b", "Expect: 100-continue", *token]
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as link:
        link.sendall("\r\n".join([*lines, "", ""]).encode())
        return int(link.recv(100).split()[1])


def test_an_upload_is_read_only_if_a_member_sends_it(site):
    token = App(site, make_member(make_community())).token
    assert first_answer(site, "api:photos", []) == 401
    assert first_answer(site, "api:photos", ["X-Session-Token: nobodys-token"]) == 401
    assert first_answer(site, "photo", []) == 403
    assert first_answer(site, "api:photos", [f"X-Session-Token: {token}"]) == 100
    assert first_answer(site, "photo", [f"Cookie: mkq_session={token}"]) == 100
