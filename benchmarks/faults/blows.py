"""Faults that land while a worker is in the middle of a round. Django has to be set up."""

import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Callable

import numpy as np
from django.db import connection
from django.utils import timezone

from harness.population import populate
from harness.servers import Process
from matching.maths.simulation import World
from matching.models.rounds import Round, Schedule
from matching.rounds.running import start_round
from members.models import Community, Member, Pool

DOWN, UP = 0.5, 1  # seconds, for each fault, besides the time that a start takes
POOL = 30  # members
PICKED_UP = 90  # seconds allowed for a worker to take up a round


def open_pool(name: str, admission: str = Community.Admission.OPEN) -> Community:
    pool = Pool.objects.create(name=name)
    Schedule.objects.create(pool=pool, days=[], floor=None)
    return Community.objects.create(name=name, pool=pool, admission=admission)


def fill_pools(count: int) -> list[Pool]:
    """One for each fault. A killed round stands still until its claim runs out, so it cannot serve twice."""
    communities = [open_pool(f"Pool {number}", Community.Admission.DOMAIN) for number in range(count)]
    ids = populate(communities[0], World(count * POOL))
    for community, some in zip(communities, np.split(ids, count), strict=True):
        Member.objects.filter(pk__in=some.tolist()).update(community=community)
    return [community.pool for community in communities]


def is_at_work(round_: Round, stage: str) -> bool:
    """Wait until a worker holds a step of this stage or a later one. False if the round ends first."""
    stages = Round.UNDER_WAY[Round.UNDER_WAY.index(Round.State(stage)) :]
    held = round_.steps.filter(stage__in=stages, attempts__gt=0, is_done=False)
    deadline = time.monotonic() + PICKED_UP
    while not held.exists():
        round_.refresh_from_db(fields=["state"])
        if not round_.is_under_way:
            return False
        if time.monotonic() > deadline:
            raise TimeoutError(f"no worker took up {round_}")
        time.sleep(0.003)
    return True


def break_things(
    faults: int, victims: dict[str, Process], pools: list[Pool], beside: Callable[[], object]
) -> Counter[str]:
    """Go on until so many faults have landed in mid-round. `beside` starts the visiting members' round."""
    rng, spare, counts = random.Random(0), iter(pools), Counter[str]()
    for name in itertools.islice(itertools.cycle(victims), faults):
        for pool in spare:
            beside()
            round_ = start_round(pool=pool)
            if not is_at_work(round_, rng.choice(Round.UNDER_WAY)):
                continue
            (victims[name].stop if name == "postgres" else victims[name].kill)()
            dead_at = timezone.now()
            time.sleep(DOWN)
            victims[name].start()
            time.sleep(UP)
            counts["faults"] += 1
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]
            round_.refresh_from_db()
            if round_.finished_at is None or round_.finished_at > dead_at:
                counts["faults_in_mid_round"] += 1
                print(f"{counts['faults_in_mid_round']} of {faults}: {name}", file=sys.stderr)
                break
        else:
            raise RuntimeError(
                f"Only {counts['faults_in_mid_round']} of {faults} faults landed in mid-round."
            )
    return counts
