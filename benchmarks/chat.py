"""Delivery over 5,000 open sockets at 100 messages a second, against a bare Channels broadcast.

The site runs as in production: web, worker and beat on PostgreSQL and Redis. It starts with a
limit of 1,024 open files, as under systemd or Docker. Messages leave random sockets at Poisson times,
and every socket keeps the page's heartbeat. The two servers take turns. In the `reading_` turns, each
message is also answered by a read mark, as in every open chat.
"""

import asyncio
import gc
import json
import sys
import tempfile
import time
import uuid
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from django.db import connection, transaction
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from benchmarks.report import parser, show
from common import open_files
from harness.servers import LOOPBACK, Process, free_port, is_listening, services
from harness.site import Site, attach, with_open_files

MESSAGES_A_SECOND = 100
HEARTBEAT = 25  # seconds, as in static/js/chat-link.js
TURN = 5  # seconds
PATIENCE = 10  # seconds to wait after a turn for messages that are still on their way
TEXT = "Coffee on Thursday? The place by the library, at about four."


@dataclass
class Peer:
    """One open socket, and the ids of the messages that it should get and did get."""

    link: ClientConnection
    due: set[str] = field(default_factory=set)
    got: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)


class Crowd:
    """The sockets on one server. Peers 2k and 2k + 1 share a chat."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.peers: list[Peer] = []
        self.sent: dict[str, tuple[Peer, float]] = {}
        self.delays: dict[bool, list[float]] = {False: [], True: []}
        self.reading = False
        self.beats = 0

    async def open(self, logins: list[tuple[str, str]]) -> None:
        few_at_once = asyncio.Semaphore(50)

        async def open_one(chat: str, token: str) -> Peer:
            url = f"ws://{LOOPBACK}:{self.port}/ws/chats/{chat}/?after=0"
            async with few_at_once:
                headers = {"X-Session-Token": token}
                link = await connect(url, additional_headers=headers, ping_interval=None, proxy=None)
                await link.recv()
            return Peer(link)

        self.peers = await asyncio.gather(*(open_one(*login) for login in logins))
        self.listeners = [asyncio.create_task(self.listen(peer)) for peer in self.peers]

    async def listen(self, peer: Peer) -> None:
        with suppress(ConnectionClosed):
            async for text in peer.link:
                now, frame = time.perf_counter(), json.loads(text)
                if frame["type"] != "message":
                    continue
                peer.got.append(frame["id"])
                peer.numbers.append(frame["number"])
                sender, sent_at = self.sent[frame["id"]]
                if sender is not peer:
                    self.delays[self.reading].append(now - sent_at)
                    if self.reading:
                        await peer.link.send(json.dumps({"type": "read", "number": frame["number"]}))

    async def take_turn(self, seed: int, *, reading: bool) -> None:
        self.reading = reading
        rng = np.random.default_rng(seed)
        count, beats = MESSAGES_A_SECOND * TURN, len(self.peers) * TURN // HEARTBEAT
        moments, is_message = (
            np.sort(rng.random(count + beats)) * TURN,
            rng.permutation(count + beats) < count,
        )
        start = time.perf_counter()
        for moment, speaks in zip(moments, is_message, strict=True):
            await asyncio.sleep(start + moment - time.perf_counter())
            with suppress(ConnectionClosed):  # its messages then count as lost
                await (self.say(int(rng.integers(len(self.peers)))) if speaks else self.beat())
        await self.wait_for_stragglers(until=start + TURN + PATIENCE)

    async def wait_for_stragglers(self, *, until: float) -> None:
        await asyncio.sleep(0.3)  # counting them would delay the last ones
        while self.lost() and time.perf_counter() < until:
            await asyncio.sleep(0.1)
        await asyncio.sleep(0.3)

    async def say(self, index: int) -> None:
        sender, id = self.peers[index], str(uuid.uuid4())
        sender.due.add(id)
        self.peers[index ^ 1].due.add(id)
        self.sent[id] = sender, time.perf_counter()
        await sender.link.send(json.dumps({"type": "send", "id": id, "text": TEXT}))

    async def beat(self) -> None:
        self.beats += 1
        await self.peers[self.beats % len(self.peers)].link.send('{"type": "ping"}')

    def lost(self) -> int:
        return sum(len(peer.due.difference(peer.got)) for peer in self.peers)

    def doubled(self) -> int:
        return sum(count - 1 for peer in self.peers for count in Counter(peer.got).values())

    def out_of_order(self) -> int:
        return sum(number != n for peer in self.peers for n, number in enumerate(peer.numbers, start=1))

    def milliseconds(self, percentile: int, *, reading: bool) -> float:
        return 1000 * float(np.percentile(self.delays[reading], percentile))


def analyse() -> None:
    """As autovacuum does within a minute. Until then, queries are planned for empty tables."""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def make_chats(sockets: int, *, members: int = 0, ratings: int = 1) -> list[tuple[str, str]]:
    """A chat's id and a member's token for each socket. Any further `members` have no chat."""
    from django.conf import settings
    from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
    from django.utils import timezone

    from harness.population import populate
    from matching.maths.simulation import World
    from matching.models.matches import Match, Side
    from matching.models.rounds import Round
    from members.models import Community, Member, Pool
    from members.models.sessions import SessionStore

    pool, now = Pool.objects.create(name="Campus"), timezone.now()
    community = Community.objects.create(name="Campus", pool=pool)
    populate(community, World(max(sockets, members), seed=0), ratings=ratings)
    chatters = list(Member.objects.filter(community=community).order_by("pk")[:sockets])
    round_ = Round.objects.create(pool=pool, state=Round.State.PUBLISHED)
    matches = Match.objects.bulk_create(
        Match(round=round_, first=first, second=second, deadline=now, mutual_at=now)
        for first, second in zip(chatters[::2], chatters[1::2], strict=True)
    )
    Side.objects.bulk_create(
        Side(
            match=matches[n // 2],
            member=member,
            partner=chatters[n ^ 1],
            predicted_rating=4,
            predicted_chance=1,
        )
        for n, member in enumerate(chatters)
    )
    analyse()
    logins = []
    with transaction.atomic():  # or each would wait for the disk
        for n, member in enumerate(chatters):
            session = SessionStore()
            session[SESSION_KEY], session[HASH_SESSION_KEY] = str(member.pk), member.get_session_auth_hash()
            session[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
            session.create()
            logins.append((str(matches[n // 2].public_id), str(session.session_key)))
    return logins


async def measure(site: Crowd, bare: Crowd, logins: list[tuple[str, str]], turns: int) -> dict[str, float]:
    start = time.perf_counter()
    await site.open(logins)
    opening = time.perf_counter() - start
    await bare.open(logins)
    gc.disable()  # a pause of the load generator's would count against whichever server had the turn
    for crowd in (site, bare):  # a turn that is not timed, in which each opens its connections
        await crowd.take_turn(turns, reading=True)
        crowd.delays[True].clear()
    await asyncio.to_thread(analyse)
    for reading in (True, False):
        for turn in range(turns):
            for crowd in (site, bare):
                await crowd.take_turn(turn, reading=reading)
    figures: dict[str, float] = {
        "sockets": len(logins),
        "sockets_still_open": sum(not listener.done() for listener in site.listeners),
        "seconds_to_open_all": opening,
        "messages": len(site.sent),
        "lost": site.lost(),
        "doubled": site.doubled(),
        "out_of_order": site.out_of_order(),
    }
    for prefix, reading in [("", False), ("reading_", True)]:
        for percentile in (50, 99):
            figures[f"{prefix}p{percentile}_ms"] = site.milliseconds(percentile, reading=reading)
            figures[f"{prefix}bare_p{percentile}_ms"] = bare.milliseconds(percentile, reading=reading)
        figures[f"{prefix}p99_over_bare"] = figures[f"{prefix}p99_ms"] / figures[f"{prefix}bare_p99_ms"]
    return figures


def bare_server(port: int, workers: list[str], folder: Path) -> Process:
    command = [sys.executable, "-m", "uvicorn", "benchmarks.chat_bare:application", *workers]
    command += ["--app-dir", str(Path(__file__).parents[1]), "--port", str(port), "--log-level", "warning"]
    command += ["--lifespan", "off", "--ws-per-message-deflate", "false"]  # as `mkq serve` has them
    return Process(command, log=folder / "bare.log", ready=lambda: is_listening(port))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--workers", default="2", help="web processes; default: 2, as in Compose")
    arguments.add_argument("--sockets", type=int, help="an even number; default: 5,000")
    options = arguments.parse_args()
    sockets, turns = (500, 1) if options.quick else (5_000, 5)
    open_files.raise_limit()  # for the load, and for the bare server
    workers, port = ["--workers", options.workers], free_port()
    with services() as (postgres, redis), tempfile.TemporaryDirectory() as folder:
        site = Site(
            Path(folder), database_url=postgres.url, redis_url=redis.url, workers=int(options.workers)
        )
        site.processes["web"].command = with_open_files(site.processes["web"].command, soft=1_024)
        site.processes = {"bare": bare_server(port, workers, Path(folder))} | site.processes
        attach(site.environment)
        with site:
            figures = asyncio.run(
                measure(Crowd(site.port), Crowd(port), make_chats(options.sockets or sockets), turns)
            )
    show(figures, as_json=options.json)


if __name__ == "__main__":
    main()
