"""Launch night: a lecture hall signs up at once and sends its photos, while others chat.

docs/performance.md gives the method. It compares with 1.0.0, so run it in a clone that has that commit.
"""

import asyncio
import multiprocessing
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psycopg

from benchmarks.chat import make_chats
from benchmarks.launch.chatters import chat_while
from benchmarks.launch.newcomers import DOMAIN, Newcomer, SlowMailbox, all_do, leave, selfie
from benchmarks.report import parser, show
from benchmarks.web.visitor import PASSWORD, server_errors
from harness.servers import services, wait_until
from harness.site import Site, attach

RELEASE = "6e4a24a"  # 1.0.0
SIGNUPS_A_SECOND = 60
CHATTERS = 100
LAST_CODE = 20  # seconds after the last sign-up. A code that is later still counts with its wait so far.

Figures = dict[str, float]


@contextmanager
def campus(**options: Any) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), MKQ_ADMIN_PASSWORD=PASSWORD, PYTHONSAFEPATH="1", **options)
        site.mailbox = SlowMailbox(site.mailbox.port)
        with site:
            flags = ["--email", f"admin@{DOMAIN}", "--community", "Newcomers", "--admit", DOMAIN]
            site.run("setup", "--no-input", *flags)
            yield site


async def lecture_hall(site: Site, size: int) -> Figures:
    crowd, photo = [Newcomer(site, f"hall{number}") for number in range(size)], selfie()
    signed_up, signing_up = await all_do(crowd, Newcomer.sign_up, within=size / SIGNUPS_A_SECOND)
    until = time.perf_counter() + 60
    _ready, confirming = await all_do(crowd, lambda one: one.get_ready_for_a_photo(until=until))
    traced, tracing = await all_do(crowd, lambda one: one.have_traced(photo))
    statuses = await leave(crowd)
    return {
        "server_errors": server_errors(statuses),
        "refused": sum(count for status, count in statuses.items() if 400 <= status < 500),
        "signed_up": signed_up,
        "seconds_to_sign_up": signing_up,
        "seconds_to_confirm": confirming,
        "traced": traced,
        "seconds_to_trace": tracing,
    }


def burst(site: Site, size: int, *, members: int) -> Figures:
    spawn, flag = multiprocessing.get_context("spawn"), site.folder / "chatting"
    with ProcessPoolExecutor(1, spawn, attach, (site.environment,)) as others:
        logins = others.submit(make_chats, CHATTERS, members=members, ratings=10).result()
        chatting = others.submit(chat_while, site.port, logins, flag)
        wait_until(lambda: flag.exists() or chatting.done(), what="the chats to open")
        try:
            figures = asyncio.run(lecture_hall(site, size))
        finally:
            flag.unlink(missing_ok=True)
        return figures | chatting.result()


async def signups_a_second(site: Site, size: int) -> float:
    """After a few to warm each process up."""
    for name, count in [("early", 4), ("rush", size)]:
        crowd = [Newcomer(site, f"{name}{number}") for number in range(count)]
        signed_up, seconds = await all_do(crowd, Newcomer.sign_up, within=count / SIGNUPS_A_SECOND)
        await leave(crowd)
    return signed_up / seconds


def beside_release(site: Site, size: int) -> Figures:
    """The release gets a database of its own on the same two servers."""
    database_url, redis_url = site.environment["DATABASE_URL"], site.environment["REDIS_URL"]
    with psycopg.connect(database_url, autocommit=True) as server:
        server.execute("CREATE DATABASE released")
    with tempfile.TemporaryDirectory() as code:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[2])
        subprocess.run(["tar", "-x", "-C", code], input=archive, check=True)
        with campus(
            database_url=f"{database_url.rpartition('/')[0]}/released",
            redis_url=f"{redis_url.rpartition('/')[0]}/1",
            workers=2,
            PYTHONPATH=code,
        ) as released:
            then = asyncio.run(signups_a_second(released, size))
    now = asyncio.run(signups_a_second(site, size))
    return {"signups_a_second": now, "released_signups_a_second": then, "signups_over_released": now / then}


async def codes_behind_a_round(site: Site, size: int) -> Figures:
    """Five sign-ups a second, so 300 in a minute."""
    site.mailbox.seconds = 1
    site.run("run_round", "--pool", "Campus")
    crowd = [Newcomer(site, f"late{number}") for number in range(size)]
    await all_do(crowd, Newcomer.sign_up, within=size / 5)
    until = time.perf_counter() + LAST_CODE
    waits, codes = zip(*[await newcomer.code(until=until) for newcomer in crowd], strict=True)
    with psycopg.connect(site.environment["DATABASE_URL"]) as database:
        waiting = "SELECT count(*) FROM notifications_notice WHERE kind = 'match' AND state = 'waiting'"
        [(round_mails,)] = database.execute(waiting)
    return {
        "code_p50_seconds": float(np.median(waits)),
        "code_p95_seconds": float(np.percentile(waits, 95)),
        "codes_not_come": codes.count(""),
        "code_server_errors": server_errors(await leave(crowd)),
        "round_mails_still_waiting": round_mails,
    }


def main() -> None:
    arguments = parser(__doc__)
    parts = ["burst", "released", "codes", "embedded"]
    arguments.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments.add_argument("--newcomers", type=int, help="default: 300")
    options = arguments.parse_args()
    size, members = (20, 200) if options.quick else (300, 1_000)
    size = options.newcomers or size
    figures: Figures = {}
    if set(options.only) != {"embedded"}:
        with (
            services() as (postgres, redis),
            campus(database_url=postgres.url, redis_url=redis.url, workers=2) as site,
        ):
            hall = burst(site, size if "burst" in options.only else 1, members=members)
            figures |= hall if "burst" in options.only else {}
            if "released" in options.only:
                figures |= beside_release(site, min(size, SIGNUPS_A_SECOND))
            if "codes" in options.only:
                figures |= asyncio.run(codes_behind_a_round(site, size))
    if "embedded" in options.only:
        with campus() as site:
            figures |= {
                f"embedded_{name}": each for name, each in burst(site, size, members=CHATTERS).items()
            }
    figures["server_errors"] = sum(each for name, each in figures.items() if name.endswith("server_errors"))
    show(figures, as_json=options.json)


if __name__ == "__main__":
    main()
