"""A whole round in one large pool, on a throwaway PostgreSQL and Redis with a real worker.

Members seek within three years of their own age, one in ten lists a hundred others, and all have had
20 rounds of three matches. The round is timed from the button to the commit, against the bare float32
matrix products for its pairs. The worker and the products get one thread each. Linux only.
"""

import os
import re
import secrets
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from django.core.management import call_command
from django.db import connection, transaction
from threadpoolctl import threadpool_limits

from benchmarks.report import parser, show
from harness.servers import Process, services, wait_until
from harness.site import CELERY, attach, clean_environment
from matching.maths.simulation import World
from matching.maths.taste_model import DIMENSIONS

if TYPE_CHECKING:
    from members.models import Pool

TILE = 1024
PRODUCTS = 4  # for each pair: each one's rating of the other's shown face, and of the exact one
AGE_REACH, EARLIER_ROUNDS = 3, 20


def pairs_whose_genders_fit(world: World) -> int:
    def seeking(gender: int, sought: int) -> int:
        return int(world.seeks[world.genders == gender, sought].sum())

    return seeking(0, 1) * seeking(1, 0) + sum(seeking(g, g) * (seeking(g, g) - 1) // 2 for g in (0, 1))


def bare_seconds(pairs: int) -> float:
    """The products, in tiles that stay in the cache, and nothing else."""
    tastes, faces = np.random.default_rng(0).random((2, TILE, DIMENSIONS), np.float32)
    ratings = np.empty((TILE, TILE), np.float32)
    with threadpool_limits(1):
        start = time.perf_counter()
        for _ in range(round(PRODUCTS * pairs / TILE**2)):
            np.matmul(tastes, faces.T, out=ratings)
        return time.perf_counter() - start


def peak_megabytes(worker: Process) -> float:
    assert worker.running
    status = Path(f"/proc/{worker.running.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1000


def time_round(pool: "Pool", folder: Path) -> dict[str, float]:
    """All the while, the member whose row is locked first keeps asking for it, as their requests would."""
    from matching.models.rounds import Round
    from matching.rounds.running import start_round
    from matching.rounds.shards import members_of
    from mkq.celery import app

    log = folder / f"worker-{secrets.token_hex(4)}.log"
    command = [*CELERY, "worker", "--pool", "solo", "--queues", "general", "-n", log.stem]
    worker = Process(command, log=log, environment=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    member, longest_wait, seen_at = members_of(pool.pk).earliest("pk"), 0.0, {}
    try:
        worker.start()
        wait_until(lambda: app.control.ping(limit=1), what="the worker")
        start, round_ = time.perf_counter(), start_round(pool=pool)
        while round_.is_under_way:
            if "Traceback" in (text := log.read_text()):
                raise RuntimeError(text)
            time.sleep(0.05)
            asked = time.perf_counter()
            with transaction.atomic():
                member.lock()
            longest_wait = max(longest_wait, time.perf_counter() - asked)
            round_.refresh_from_db()
            seen_at.setdefault(round_.state, time.perf_counter())
        end, peak = time.perf_counter(), peak_megabytes(worker)
    finally:
        worker.kill()
    assert round_.state == Round.State.PUBLISHED
    return {
        "members": round_.eligible,
        "shards": round_.shards,
        "pairs": round_.pairs,
        "without_match": round_.match_counts[0],
        "round_seconds": end - start,
        "publishing_seconds": end - seen_at.get(Round.State.PUBLISHING, end),
        "longest_lock_seconds": longest_wait,
        "peak_megabytes": peak,
    }


def grow(pool: "Pool", world: World) -> None:
    from harness.history import add_history
    from harness.population import populate
    from members.models import Community

    community = Community.objects.create(name=secrets.token_hex(4), pool=pool)
    ids = populate(community, world, ratings=10, age_reach=AGE_REACH)
    add_history(pool, ids, rounds=EARLIER_ROUNDS, matches_each=3)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE matching_match SET deadline = now() WHERE deadline > now()")
        cursor.execute("UPDATE matching_round SET settled_at = now()")
        cursor.execute("VACUUM ANALYZE")  # as it would have been, in the weeks gone by
        cursor.execute("CHECKPOINT")


def measure(members: int, folder: Path, *, and_thrice: bool) -> dict[str, float]:
    from members.models import Pool

    pool, world = Pool.objects.create(name="Large"), World(members)
    grow(pool, world)
    before = bare_seconds(pairs_whose_genders_fit(world))
    figures = time_round(pool, folder)
    figures["bare_seconds"] = (before + bare_seconds(pairs_whose_genders_fit(world))) / 2
    figures["round_over_bare"] = figures["round_seconds"] / figures["bare_seconds"]
    if and_thrice:
        grow(pool, World(2 * members))
        figures |= {f"thrice_{name}": figure for name, figure in time_round(pool, folder).items()}
        figures["thrice_over_once"] = figures["thrice_round_seconds"] / figures["round_seconds"]
    return figures


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--once", action="store_true", help="do not go on to a pool three times the size")
    options = arguments.parse_args()
    with services() as (postgres, redis), tempfile.TemporaryDirectory() as folder:
        environment = clean_environment() | {
            "DATABASE_URL": postgres.url,
            "REDIS_URL": redis.url,
            "EMAIL_URL": "dummymail://",
            "SECRET_KEY": secrets.token_hex(32),
            "MKQ_DATA_DIR": folder,
        }
        attach(environment)
        call_command("migrate", verbosity=0)
        figures = measure(5_000 if options.quick else 100_000, Path(folder), and_thrice=not options.once)
    show(figures, as_json=options.json)


if __name__ == "__main__":
    main()
