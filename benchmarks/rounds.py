"""What a round gives simulated members, and how close to the optimum it comes, how fast.

Each world is put into a throwaway site, and its matches are those that `run_round` publishes there.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from django.core.management import call_command
from django.db import transaction
from threadpoolctl import threadpool_limits

from benchmarks.report import parser, show
from harness.optimum import pair_by_assignment, pair_by_highs, worth_of
from harness.site import attach, clean_environment
from matching.maths.pairing.entrants import Entrants
from matching.maths.pairing.solve import pair
from matching.maths.simulation import World, yes_chance

if TYPE_CHECKING:
    from members.models import Pool

T = TypeVar("T")
FIELD_MEMBERS, FIELD_WOMEN, FIELD_RATINGS, ANSWERING = 1500, 0.65, 10, 0.5
REFERENCE_MEMBERS, REFERENCE_RATINGS = 2000, 20
CLUBS, SOLVABLE = range(12, 21), 200


@contextmanager
def undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def site_of(world: World, ratings: int, **options: Any) -> Iterator[tuple["Pool", np.ndarray]]:
    """A new site that holds this world alone: its pool, and the members' ids."""
    from harness.population import populate
    from members.models import Community, Pool

    with undone():
        pool = Pool.objects.create(name="Simulated")
        community = Community.objects.create(name=pool.name, pool=pool)
        yield pool, populate(community, world, ratings=ratings, **options)


def published_pairs(pool: "Pool", ids: np.ndarray) -> np.ndarray:
    from matching.rounds.running import run_round

    with undone():
        matches = run_round(pool=pool).matches.values_list("first", "second")
        return ids.searchsorted(np.array(matches, int).reshape(-1, 2))


def entrants_of(pool: "Pool") -> Entrants:
    from matching.models.rounds import Round
    from matching.rounds.gathering import gather
    from matching.rounds.shards import Shard

    with undone():
        return gather(Shard(Round.objects.create(pool=pool, state=Round.State.PAIRING))).entrants


def true_chances(world: World, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair who both answer: of two yeses, and of two that last."""
    viewers, partners = pairs.ravel(), pairs[:, ::-1].ravel()
    ratings = world.true_ratings(viewers, np.stack([world.shown_z[partners], world.z[partners]], axis=1))
    mutual, lasting = (
        yes_chance(each).reshape(-1, 2).prod(axis=1) for each in (ratings[:, 0], ratings.min(1))
    )
    return mutual, lasting


def chat_share(world: World, pairs: np.ndarray) -> float:
    """A member's partners answer independently, so this is the exact expectation."""
    failing = np.log1p(-ANSWERING * true_chances(world, pairs)[1])
    return float(1 - np.exp(np.bincount(pairs.ravel(), failing.repeat(2), len(world))).mean())


def against_highs(entrants: Entrants, pairs: np.ndarray) -> dict[str, float]:
    ours, best = worth_of(entrants, pairs), worth_of(entrants, pair_by_highs(entrants))
    return {"share": ours.share_of(best), "more_left_out": ours.without_match - best.without_match}


def field_world(seed: int) -> dict[str, float]:
    from members.models import Member

    world = World(FIELD_MEMBERS, seed, women_share=FIELD_WOMEN)
    with site_of(world, FIELD_RATINGS, chosen_cards=True) as (pool, ids):
        pairs, entrants = published_pairs(pool, ids), entrants_of(pool)
        Member.objects.update(most_matches=1)
        single = published_pairs(pool, ids)
    liking = yes_chance(world.true_ratings(slice(None), world.z))
    least_liked = np.average(liking, axis=0, weights=world.seeks[:, world.genders]).argsort()[
        : len(world) // 10
    ]
    unmatched = entrants.count_matches(pairs) == 0
    few = entrants.only(np.arange(SOLVABLE))
    return {
        "chat_share": chat_share(world, pairs),
        "chat_share_single": chat_share(world, single),
        "without_match": unmatched.mean(),
        "without_match_least_liked": unmatched[least_liked].mean(),
        "without_match_single": (entrants.count_matches(single) == 0).mean(),
        "pairs": len(pairs),
        "pairs_below_floor": worth_of(entrants, pairs).below_floor,
        **against_highs(few, pair(few, np.random.default_rng(seed))),
    }


def reference_world(seed: int) -> dict[str, float]:
    world = World(REFERENCE_MEMBERS, seed)
    with site_of(world, REFERENCE_RATINGS, chosen_cards=True) as (pool, ids):
        mutual, lasting = true_chances(world, published_pairs(pool, ids))
    return {"lasting_share": lasting.sum() / mutual.sum(), "mutual": mutual.sum(), "lasting": lasting.sum()}


def club(members: int, seed: int) -> dict[str, float]:
    """With the field world's imbalance, and members who seek within three years of their own age."""
    world = World(members, seed, women_share=FIELD_WOMEN)
    with site_of(world, FIELD_RATINGS, age_reach=3) as (pool, ids):
        pairs, entrants = published_pairs(pool, ids), entrants_of(pool)
    everyone = np.arange(members)
    return {
        "could_meet": entrants.may_meet(everyone[:, None], everyone).any(axis=1).sum(),
        "matched": len(np.unique(pairs)),
        **against_highs(entrants, pairs),
    }


def timed(work: Callable[..., T], *arguments: object) -> tuple[float, T]:
    """In processor time."""
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def against_assignment(members: int, repeats: int) -> dict[str, float]:
    """The exact solver can give only one match each. MKQ is timed at that, and at its usual three."""
    world = World(members)
    world.seeks = np.eye(3, dtype=bool)[1 - world.genders]
    with site_of(world, FIELD_RATINGS) as (pool, _):
        entrants = entrants_of(pool)
    single, runs = replace(entrants, room=np.ones_like(entrants.room)), []
    for rng in map(np.random.default_rng, range(repeats)):
        dense_seconds, best = timed(pair_by_assignment, single)
        single_seconds, ours = timed(pair, single, rng)
        share = worth_of(single, ours).share_of(worth_of(single, best))
        runs.append((dense_seconds, single_seconds, timed(pair, entrants, rng)[0], share))
    dense, one_each, three_each, shares = np.array(runs).T
    return {
        "speedup_over_dense": np.median(dense / three_each),
        "speedup_over_dense_single": np.median(dense / one_each),
        "dense_seconds": np.median(dense),
        "pairing_seconds": np.median(three_each),
        "share_of_optimum_large": shares.min(),
    }


def columns(runs: list[dict[str, float]]) -> dict[str, np.ndarray]:
    return {name: np.array([run[name] for run in runs], float) for name in runs[0]}


def measure(seeds: range) -> dict[str, float]:
    field = columns([field_world(seed) for seed in seeds])
    reference = columns([reference_world(seed) for seed in seeds])
    clubs = columns([club(size, 100 * seed + size) for seed in seeds for size in CLUBS])
    large = against_assignment(10_000, repeats=min(3, len(seeds)))
    shares = {
        "share_of_optimum_clubs": clubs["share"].min(),
        "share_of_optimum_200": field.pop("share").min(),
    }
    more_left_out = field.pop("more_left_out").sum() + clubs["more_left_out"].sum()
    return {
        **{name: values.mean() for name, values in (field | reference).items()},
        "chat_share_over_single": field["chat_share"].mean() / field["chat_share_single"].mean(),
        "chat_share_over_single_worst_seed": (field["chat_share"] / field["chat_share_single"]).min(),
        "lasting_share_worst_seed": reference["lasting_share"].min(),
        "matched_in_clubs": clubs["matched"].sum() / clubs["could_meet"].sum(),
        "share_of_optimum": min(*shares.values(), large["share_of_optimum_large"]),
        **shares,
        "left_out_beyond_optimum": more_left_out,
        **large,
    }


def main() -> None:
    options = parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        attach(clean_environment() | {"MKQ_DATA_DIR": folder})
        call_command("migrate", verbosity=0)
        from matching.tastes.crowd import current_prior

        current_prior()  # deals the deck, once for all the sites
        show(measure(range(1 if options.quick else 5)), as_json=options.json)


if __name__ == "__main__":
    main()
