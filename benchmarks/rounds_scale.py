"""A whole round in one large pool, on a throwaway PostgreSQL and Redis with real workers.

It is timed from the button to the commit, against the bare float32 matrix products for its pairs.
Each worker, and the products, get one thread. Linux only: memory is read from /proc.
"""

import os
import re
import secrets
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from threadpoolctl import threadpool_limits

from benchmarks.report import parser, show
from harness.servers import Process, services, wait_until
from harness.site import CELERY, attach, clean_environment
from matching.maths.simulation import World
from matching.maths.taste_model import DIMENSIONS

TILE = 1024


def eligible_pairs(world: World) -> int:
    def seeking(gender: int, sought: int) -> int:
        return int(world.seeks[world.genders == gender, sought].sum())

    return seeking(0, 1) * seeking(1, 0) + sum(seeking(g, g) * (seeking(g, g) - 1) // 2 for g in (0, 1))


def bare_seconds(pairs: int) -> float:
    """Each one's predicted rating of the other, in tiles that stay in the cache, and nothing else."""
    tastes, faces = np.random.default_rng(0).random((2, TILE, DIMENSIONS), np.float32)
    ratings = np.empty((TILE, TILE), np.float32)
    with threadpool_limits(1):
        start = time.perf_counter()
        for _ in range(round(2 * pairs / TILE**2)):
            np.matmul(tastes, faces.T, out=ratings)
        return time.perf_counter() - start


def peak_megabytes(worker: Process) -> float:
    assert worker.running
    status = Path(f"/proc/{worker.running.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1000


def time_round(pool_id: int, workers: int, folder: Path) -> tuple[float, float, int]:
    """Seconds, the most memory that a worker used, and pairs. The round is then taken back."""
    from matching.models.rounds import Round
    from matching.rounds.running import start_round
    from members.models import Pool
    from mkq.celery import app

    command = [*CELERY, "worker", "--pool", "solo", "--queues", "general"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    logs = [folder / f"worker-{secrets.token_hex(4)}.log" for _ in range(workers)]
    processes = [Process([*command, "-n", log.stem], log=log, environment=environment) for log in logs]
    with ExitStack() as running:
        for process in processes:
            running.callback(process.kill)
            process.start()
        wait_until(lambda: len(app.control.ping(limit=workers)) == workers, what="the workers")
        round_ = start_round(pool=Pool.objects.get(pk=pool_id))
        while round_.is_under_way:
            if failures := [text for log in logs if "Traceback" in (text := log.read_text())]:
                raise RuntimeError(failures[0])
            time.sleep(0.2)
            round_.refresh_from_db()
        seconds = (timezone.now() - round_.started_at).total_seconds()
        peak = max(map(peak_megabytes, processes))
    assert round_.state == Round.State.PUBLISHED
    with connection.cursor() as cursor:
        cursor.execute("TRUNCATE matching_round, matching_leftout, notifications_notice CASCADE")
    return seconds, peak, round_.pairs


def measure(members: int, folder: Path, *, second_worker: bool) -> dict[str, float]:
    from harness.population import populate
    from members.models import Community, Pool

    pool, world = Pool.objects.create(name=str(members)), World(members)
    populate(Community.objects.create(name=pool.name, pool=pool), world, ratings=10)
    before = bare_seconds(eligible_pairs(world))
    seconds, peak, pairs = time_round(pool.pk, 1, folder)
    bare = (before + bare_seconds(eligible_pairs(world))) / 2
    figures = {
        "members": members,
        "pairs": pairs,
        "round_seconds": seconds,
        "bare_seconds": bare,
        "round_over_bare": seconds / bare,
        "peak_megabytes": peak,
    }
    if second_worker:
        figures["two_workers_seconds"] = time_round(pool.pk, 2, folder)[0]
        figures["second_worker_gain"] = seconds / figures["two_workers_seconds"]
    return figures


def main() -> None:
    options = parser(__doc__).parse_args()
    small, large = (500, 5_000) if options.quick else (10_000, 100_000)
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
        tenth = measure(small, Path(folder), second_worker=False)["round_seconds"]
        figures = measure(large, Path(folder), second_worker=True)
    growth = {"tenth_of_the_size_seconds": tenth, "growth_from_a_tenth": figures["round_seconds"] / tenth}
    show(figures | growth, as_json=options.json)


if __name__ == "__main__":
    main()
