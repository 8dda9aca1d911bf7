"""Times everything that can be asked of a site, on a small campus and a large one in turn."""

import itertools
import json
import re
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median
from typing import Any

from benchmarks.web.pages import pages
from benchmarks.web.visitor import PASSWORD, PORTRAIT, Campus, Visitor, exchange

# This view loads the session and the member, and redirects: the least that a logged-in request can do.
EMPTY = "restricted"
# Neither pages nor admin lists: files that a member saves once, and totals for a scraper.
APART = dict.fromkeys(["contour-png", "api:contour-picture", "api:export", "story"], "download")
APART["health-metrics"] = "metrics"
FEW = 5

Key = tuple[str, str]  # the kind of thing, and its name
Action = Callable[[], object]


def reads(campus: Campus) -> Iterator[tuple[Key, Action]]:
    visitors = {viewer: Visitor(campus.site, token) for viewer, token in campus.viewers.items()}
    silent = []
    for name, viewer, path in list(pages(campus)):
        if (status := visitors[viewer].get(path).status_code) != 200:
            silent.append(f"{name} answers {status} to the {viewer}")
        kind = APART.get(name, "admin" if viewer == "admin" else "page")
        yield (kind, name), partial(_succeed, visitors[viewer].get, path)
    if silent:
        raise RuntimeError("Give these a viewer in benchmarks/web/pages.py:\n" + "\n".join(silent))
    yield ("empty", EMPTY), partial(_answer_with, 302, visitors["member"].get, campus.routes[EMPTY])


def _answer_with(status: int, request: Callable[..., Any], path: str) -> None:
    if (answered := request(path).status_code) != status:
        raise RuntimeError(f"{path} answers {answered}, and not {status}")


def _succeed(request: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    request(*arguments, **options).raise_for_status()


def writes(campus: Campus) -> Iterator[tuple[Key, Action]]:
    member = Visitor(campus.site, campus.tokens[1])
    talker = Visitor(campus.site, campus.tokens[60])
    (match,), (chat,) = member.matches("open"), talker.matches("mutual")
    card = member.api("GET", "cards")["cards"][0]["id"]
    for visitor, method, route, body in [
        (member, "PATCH", "me", {"height_cm": 170}),
        (member, "PUT", "me/pause", None),
        (member, "DELETE", "me/pause", None),
        (member, "PUT", "me/consent", None),
        (member, "PATCH", "me/notifications", {"match": {"mail": True}}),
        (member, "PUT", f"cards/{card}/rating", {"value": 5}),
        (member, "DELETE", f"cards/{card}/rating", None),
        (member, "PUT", f"matches/{match}/answer", {"answer": "yes"}),
        (talker, "PUT", f"chats/{chat}/read", {"number": 5}),
        (talker, "PUT", "chat-settings", {"read_marks": True}),
    ]:
        name = re.sub(r"[0-9a-f-]{36}", "*", f"{method} {route}")
        yield ("write", name), partial(_succeed, visitor.request, method, f"/api/v1/{route}/", json=body)
    yield ("write", "POST chats/*/messages"), lambda: talker.say(chat)["number"]


def one_offs(campus: Campus) -> Iterator[tuple[Key, Action]]:
    """Writes that a member may do once or seldom, so each takes a fresh member."""
    fresh = itertools.count(100, 2)

    def once(method: str, route: str, **options: Any) -> Action:
        visitors = [Visitor(campus.site, campus.tokens[next(fresh)]) for _ in range(FEW + 1)]
        ready = ((visitor, route.replace("*", visitor.matches("mutual")[0])) for visitor in visitors)
        queue = iter(list(ready))

        def act() -> None:
            visitor, path = next(queue)
            _succeed(visitor.request, method, f"/api/v1/{path}/", **options)

        return act

    for method, route, body in [
        ("PUT", "chats/*/contact", {"contact": "by post"}),
        ("POST", "me/never-match", {"text": "somebody@example.org"}),
        ("POST", "matches/*/unmatch", None),
        ("POST", "matches/*/block", None),
        ("POST", "matches/*/report", {"reason": "other", "note": "A note"}),
        ("POST", "me/erase", {"password": PASSWORD}),
    ]:
        yield ("write", f"{method} {route}"), once(method, route, json=body)
    yield ("write", "POST photos"), once("POST", "photos", files={"photo": ("me.jpg", PORTRAIT)})

    def stranger(route: str, email: Callable[[], str]) -> None:
        body = {"email": email(), "password": PASSWORD}
        _succeed(Visitor(campus.site).post, f"/api/v1/auth/{route}/", json=body)

    yield ("write", "POST auth/login"), partial(stranger, "login", lambda: campus.emails[next(fresh)])
    yield ("write", "POST auth/signup"), partial(stranger, "signup", lambda: f"{uuid.uuid4()}@example.org")


def socket_commands(campus: Campus, open_sockets: ExitStack) -> Iterator[tuple[Key, Action]]:
    talker = Visitor(campus.site, campus.tokens[62])
    socket = open_sockets.enter_context(talker.socket(talker.matches("mutual")[0]))

    def unanswered(command: dict[str, Any]) -> None:
        socket.send(json.dumps(command))
        exchange(socket, {"type": "ping"}, "pong")

    def send() -> None:
        exchange(socket, {"type": "send", "id": str(uuid.uuid4()), "text": "Hello"}, "sent")

    yield ("socket", "ping"), partial(exchange, socket, {"type": "ping"}, "pong")
    yield ("socket", "send"), send
    yield ("socket", "read, then ping"), partial(unanswered, {"type": "read", "number": 5})
    yield ("socket", "typing, then ping"), partial(unanswered, {"type": "typing"})


def commands(campus: Campus) -> Iterator[tuple[Key, Action]]:
    def back_up() -> None:
        with tempfile.TemporaryDirectory() as folder:
            campus.site.run("backup", f"{folder}/backup")

    for command in ["check", "migrate", "doctor", "run_round --dry-run"]:
        yield ("command", command), partial(campus.site.run, *command.split())
    yield ("command", "backup"), back_up


def time_in_turns(
    actions: list[dict[Key, Action]], repeats: int, *, warm: bool = True
) -> dict[Key, list[float]]:
    """Median milliseconds on each campus. Taking turns spreads the machine's noise evenly."""
    samples: dict[Key, list[list[float]]] = defaultdict(lambda: [[] for _ in actions])
    for turn in range(-warm, repeats):
        for key in actions[0]:
            # Downloads have rate limits, or are slow enough for a few samples to do.
            if key[0] == "download" and turn >= FEW:
                continue
            for campus, times in zip(actions, samples[key], strict=True):
                start = time.perf_counter()
                campus[key]()
                if turn >= 0:
                    times.append(1000 * (time.perf_counter() - start))
    return {key: [median(times) for times in per_campus] for key, per_campus in samples.items()}


def time_everything(campuses: list[Campus], repeats: int, *, with_commands: bool) -> dict[Key, list[float]]:
    times = time_in_turns([dict([*reads(campus), *writes(campus)]) for campus in campuses], repeats)
    with ExitStack() as sockets:
        times |= time_in_turns([dict(socket_commands(campus, sockets)) for campus in campuses], 10)
    times |= time_in_turns([dict(one_offs(campus)) for campus in campuses], FEW)
    if with_commands:
        times |= time_in_turns([dict(commands(campus)) for campus in campuses], 1, warm=False)
    return times
