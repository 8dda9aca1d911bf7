"""Every page, API route, socket command, admin list and command, at 10,000 members and at 100,000.

Then two crowds: 500 members arriving within a minute of a round, and 50 at once on the embedded mode.
Members are simulated; the processes, PostgreSQL and Redis are real.
"""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.report import parser, show
from benchmarks.web.crowds import rush, steady_load
from benchmarks.web.timings import EMPTY, Key, time_everything
from benchmarks.web.visitor import Campus
from harness.servers import services
from harness.site import Site


def print_table(times: dict[Key, list[float]], sizes: list[int]) -> None:
    empty = times["empty", EMPTY][-1]
    print(f"{'milliseconds':<52}" + "".join(f"{size:>10,}" for size in sizes) + f"{'growth':>8}{'/empty':>8}")
    for (kind, name), each in sorted(times.items(), key=lambda row: (row[0][0], -row[1][-1])):
        columns = "".join(f"{time:>10.1f}" for time in each)
        print(f"{kind:<9}{name:<43}{columns}{each[-1] / each[0]:>8.2f}{each[-1] / empty:>8.1f}")
    print()


def ratios(times: dict[Key, list[float]]) -> dict[str, float]:
    empty = times["empty", EMPTY]

    def over_empty(wanted: str) -> float:
        rows = (each for (kind, _), each in times.items() if kind == wanted)
        return max(time / bare for each in rows for time, bare in zip(each, empty, strict=True))

    def growth(*wanted: str) -> float:
        return max(each[-1] / each[0] for (kind, _), each in times.items() if kind in wanted)

    figures = {
        "things_timed": len(times),
        "empty_ms": empty[-1],
        "worst_page_over_empty": over_empty("page"),
        "worst_download_over_empty": over_empty("download"),
    }
    if len(empty) == 1:
        return figures
    return figures | {
        "worst_page_growth": growth("page", "download"),
        "worst_admin_growth": growth("admin"),
        "worst_write_growth": growth("write", "socket"),
    }


def main() -> None:
    options = parser(__doc__).parse_args()
    quick = options.quick
    sizes = [300] if quick else [10_000, 100_000]
    workers = 1 if quick else 2  # two, as in Compose
    with services() as (postgres, redis), ExitStack() as running:

        def open_campus(size: int, **mode: Any) -> Campus:
            folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
            return Campus.build(running.enter_context(Site(folder, **mode)), size, 240 if quick else 800)

        campuses = []
        for number, size in enumerate(sizes):
            with psycopg.connect(postgres.url, autocommit=True) as server:
                server.execute(f"CREATE DATABASE campus{number}")
            database_url = postgres.url.rpartition("/")[0] + f"/campus{number}"
            redis_url = redis.url.rpartition("/")[0] + f"/{number}"
            campuses.append(
                open_campus(size, database_url=database_url, redis_url=redis_url, workers=workers)
            )

        times = time_everything(campuses, 3 if quick else 21, with_commands=not quick)
        if not options.json:
            print_table(times, sizes)
        figures = ratios(times) | rush(campuses[0], members=10 if quick else 500, seconds=3 if quick else 60)
        if not quick:
            running.close()
            figures |= steady_load(open_campus(2_000), members=50, seconds=60)

    figures["server_errors"] = sum(count for name, count in figures.items() if name.endswith("server_errors"))
    show(figures, as_json=options.json)


if __name__ == "__main__":
    main()
