"""Many members at once."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.web.visitor import Campus, Visitor, server_errors
from harness.servers import wait_until

RATERS, UPLOADS = 3, 10  # one visitor in this many rates a few cards, and sends a photo


def start_round(campus: Campus) -> str:
    """Returns the route that reports on it."""
    started = Visitor(campus.site, campus.viewers["admin"]).api("POST", f"pools/{campus.pool}/rounds", {})
    return f"rounds/{started['id']}"


def visit(visitor: Visitor, number: int) -> None:
    """What a member does on hearing of a match."""
    visitor.get("/")
    for match in visitor.matches("open"):
        visitor.get(f"/matches/{match}/")
        visitor.api("PUT", f"matches/{match}/answer", {"answer": "yes" if number % 3 else "no"})
    if number % RATERS == 0:
        visitor.get("/rate/")
        for card in (visitor.api("GET", "cards", params={"more": 3}) or {"cards": []})["cards"]:
            visitor.api("PUT", f"cards/{card['id']}/rating", {"value": 1 + number % 7})
    for chat in visitor.matches("mutual")[:1]:
        visitor.get(f"/chats/{chat}/")
        visitor.say(chat)
    if number % UPLOADS == 0 and (job := visitor.upload()):
        time.sleep(1)
        visitor.api("GET", f"photos/{job['id']}")


def summary(prefix: str, visitors: list[Visitor], seconds: list[float]) -> dict[str, float]:
    statuses = sum((visitor.statuses for visitor in visitors), Counter[int]())
    return {
        f"{prefix}_requests": statuses.total(),
        f"{prefix}_refused": sum(count for status, count in statuses.items() if 400 <= status < 500),
        f"{prefix}_server_errors": server_errors(statuses),
        f"{prefix}_visit_p50_s": float(np.percentile(seconds, 50)),
        f"{prefix}_visit_p99_s": float(np.percentile(seconds, 99)),
    }


def rush(campus: Campus, *, members: int, seconds: float) -> dict[str, float]:
    """A round is published, and members arrive at random while its mail goes out and photos are traced."""
    admin, round_ = Visitor(campus.site, campus.viewers["admin"]), start_round(campus)
    wait_until(lambda: admin.api("GET", round_)["state"] == "published", what="the round", seconds=600)
    arrivals = time.monotonic() + np.sort(np.random.default_rng(0).random(members)) * seconds
    visitors = [Visitor(campus.site, token) for token in campus.tokens[-members:]]

    def arrive(number: int) -> float:
        time.sleep(max(0, arrivals[number] - time.monotonic()))
        with visitors[number] as visitor:
            visit(visitor, number)
        return time.monotonic() - arrivals[number]

    with ThreadPoolExecutor(members) as threads:
        return summary("rush", visitors, list(threads.map(arrive, range(members))))


def steady_load(campus: Campus, *, members: int, seconds: float) -> dict[str, float]:
    """Every member visits again and again with no pause, while a round runs."""
    visitors, took = [Visitor(campus.site, token) for token in campus.tokens[-members:]], []
    until = time.monotonic() + seconds

    def stay(number: int) -> None:
        while (start := time.monotonic()) < until:
            visit(visitors[number], number)
            took.append(time.monotonic() - start)

    start_round(campus)
    with ThreadPoolExecutor(members) as threads:
        list(threads.map(stay, range(members)))
    locked = campus.site.logs().count("database is locked")
    return summary("embedded", visitors, took) | {"embedded_database_locked": locked}
