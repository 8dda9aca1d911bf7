"""Members go through the whole journey while both workers, the web process, Redis and PostgreSQL fail.

PostgreSQL is restarted, and the others are killed outright, always in the middle of a round. What died is
started again, as Docker would. The run fails if anything that was acknowledged is lost or doubled.
"""

import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.faults.audit import audit, unfinished_jobs
from benchmarks.faults.people import SETTLING, Person
from benchmarks.report import parser, show
from benchmarks.web.visitor import exchange
from harness.servers import Process, services, wait_until
from harness.site import Mailbox, Site, attach

MUST_BE_NONE = ("_lost", "_doubled", "_stuck", "_failed", "_incomplete")
MUST_BE_SOME = ("ratings", "answers", "messages")


class PeoplesMailbox(Mailbox):
    """Takes the thousands of mails to the simulated pools without keeping them."""

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:  # noqa: N802
        wanted = envelope.rcpt_tos[0].startswith("person")
        return await super().handle_DATA(server, session, envelope) if wanted else "250 OK"


def run(
    site: Site, victims: dict[str, Process], *, faults: int, members: int, quick: bool
) -> dict[str, float]:
    from django.utils import timezone

    from benchmarks.faults.blows import break_things, fill_pools, open_pool
    from matching.models.rounds import Step
    from matching.rounds.running import start_round, wake_stalled_rounds
    from notifications.models import Notice

    pools = fill_pools(2 * faults + 5)  # some rounds end before the fault lands
    next_round = partial(start_round, pool=open_pool("Campus").pool)
    leave = threading.Event()
    people = [Person(site, number, leave) for number in range(members)]
    with ThreadPoolExecutor(members) as threads:
        # The first two are chatting before the first fault. The others join meanwhile.
        lives = [
            threads.submit(person.live, max(0, person.number - 1) * faults * 2 / members) for person in people
        ]
        try:
            wait_until(lambda: all(len(person.ratings) >= 10 for person in people[:2]), what="two members")
            next_round()
            wait_until(lambda: people[0].messages, what="a first message")
            figures: dict[str, float] = dict(break_things(faults, victims, pools, next_round))
        finally:
            leave.set()
        calm = time.monotonic()
        if quick:  # the dead workers' claims would take three minutes to run out
            Notice.objects.filter(state=Notice.State.WAITING).update(due_at=timezone.now())
            Step.objects.update(claimed_until=timezone.now())
            wake_stalled_rounds()
        for life in lives:
            life.result()
    with suppress(TimeoutError):
        wait_until(lambda: not unfinished_jobs(), what="the last jobs", seconds=SETTLING)
    figures |= {"seconds_to_settle": time.monotonic() - calm, "jobs_stuck": unfinished_jobs()}
    figures |= audit(people)

    # The site has recovered if two newcomers can get from sign-up to a live message. Otherwise this raises.
    for person in people:
        person.visitor.api("PUT", "me/pause")
    one, other = (Person(site, members + number, leave) for number in range(2))
    one.join()
    other.join()
    next_round()
    wait_until(lambda: one.visitor.matches("open"), what="a match")
    one.date()
    other.date()
    with one.visitor.socket(one.visitor.matches("mutual")[0]) as socket:
        exchange(socket, {"type": "ping"}, "pong")
        other.date()
        wait_until(lambda: other.messages[-1] in socket.recv(timeout=10), what="the message")
    return figures | {"newcomers_served_afterwards": sum(len(person.answers) for person in (one, other))}


def main() -> None:
    options = parser(__doc__).parse_args()
    faults, members = (5, 2) if options.quick else (100, 24)
    with services() as (postgres, redis), tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), database_url=postgres.url, redis_url=redis.url)
        port, site.mailbox = site.mailbox.port, PeoplesMailbox()
        site.mailbox.port = port
        with site:
            attach(site.environment)
            victims = {name: site.processes[name] for name in ("worker", "web", "photo-worker")}
            victims |= {"redis": redis, "postgres": postgres}
            figures = run(site, victims, faults=faults, members=members, quick=options.quick)
    show(figures, as_json=options.json)
    wrong = [name for name, count in figures.items() if count and name.endswith(MUST_BE_NONE)]
    if wrong := wrong + [f"no {name}" for name in MUST_BE_SOME if not figures[name]]:
        sys.exit(f"Failed: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
