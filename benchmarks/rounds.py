"""How many mutual yeses a round finds in the reference world, and how close to the optimum, how fast.

All of it is a simulation. The full run takes about twelve minutes, most of them the baseline's.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit
from threadpoolctl import threadpool_limits

from benchmarks.baseline import lasso_predictions
from benchmarks.report import parser, show
from contours.maths.geometry.shape_model import GENDERS
from matching.maths.pairing import policy
from matching.maths.pairing.entrants import Entrants
from matching.maths.pairing.solve import pair, pair_exactly
from matching.maths.simulation import World, calibrate, yes_chance
from matching.maths.simulation.study import Study
from matching.maths.simulation.world import MEAN_RATING, NOISE
from matching.maths.taste_model.posterior import PROBIT_TO_LOGIT, YES

T = TypeVar("T")
NO_PAIRS = np.empty((0, 2), int)
SITE, ROUNDS = 2000, 4


def entrants_of(
    world: World, study: Study, left_out: np.ndarray | None = None, met: np.ndarray = NO_PAIRS
) -> Entrants:
    """The world's members under a site's default settings. All answer, and all seek any age."""
    left_out = np.zeros(len(world), int) if left_out is None else left_out
    age, presence = np.full(len(world), 20, np.uint8), np.ones(len(world), np.float32)
    return Entrants(
        gender=world.genders.astype(np.int8),
        seeks=world.seeks,
        age=age,
        youngest=age,
        oldest=age,
        faces=study.faces,
        tastes=study.tastes.vectors,
        slope=study.tastes.slope,
        offset=study.tastes.offset,
        floors=policy.floors(study.tastes.vectors @ study.prior.mean_faces.T, 0, left_out),
        presence=presence,
        priority=policy.priority(left_out, presence),
        barred=met,
    )


def with_true_tastes(world: World, entrants: Entrants) -> Entrants:
    slope = np.full(len(world), PROBIT_TO_LOGIT / NOISE, np.float32)
    return replace(
        entrants,
        faces=world.z.astype(np.float32),
        tastes=world.weights.astype(np.float32),
        slope=slope,
        offset=(slope * (MEAN_RATING + world.bias - YES)).astype(np.float32),
        floors=np.zeros_like(entrants.floors),
    )


def mutual_yeses(world: World, pairs: np.ndarray, seen: np.ndarray | None = None) -> float:
    """Their true expected number, when the members of `pairs.ravel()` see these faces, or the exact ones."""
    seen = world.z[pairs[:, ::-1].ravel()] if seen is None else seen
    return yes_chance(world.true_ratings(pairs.ravel(), seen[:, None])).reshape(-1, 2).prod(axis=1).sum()


def greedy(world: World, scores: np.ndarray, met: np.ndarray = NO_PAIRS) -> np.ndarray:
    """Pairs whose genders fit, taken in the order of their two scores' sum."""
    fits = world.seeks[:, world.genders]
    fits[tuple(met.T)] = False
    candidates = np.argwhere(np.triu(fits & fits.T, 1))
    taken: set[int] = set()
    pairs = []
    for one, other in candidates[np.argsort(-(scores + scores.T)[tuple(candidates.T)])].tolist():
        if one not in taken and other not in taken:
            taken |= {one, other}
            pairs.append((one, other))
    return np.array(pairs)


def outcomes(members: int, seed: int) -> dict[str, float]:
    """Mutual yeses in a round, and per round over four in a row. Only MKQ's members answer a veil."""
    world, rng = World(SITE, seed), np.random.default_rng(seed)
    study = calibrate(world)
    world.seeks[members:] = False  # a quick run pairs only some of the site
    lasso = np.zeros((SITE, SITE))
    lasso[:members] = lasso_predictions(world, viewers=np.arange(members))
    truth = with_true_tastes(world, entrants_of(world, study))
    left_out = np.zeros(SITE, int)
    choosers: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "random": lambda met: greedy(world, rng.random((SITE, SITE)), met),
        "baseline": lambda met: greedy(world, lasso, met),
        "true_tastes": lambda met: pair(replace(truth, barred=met), rng),
        "exact": lambda met: pair(entrants_of(world, study, left_out, met), rng),
    }
    rounds: dict[str, list[np.ndarray]] = {name: [] for name in choosers}
    for _ in range(ROUNDS):
        for name, choose in choosers.items():
            rounds[name].append(choose(np.concatenate([NO_PAIRS, *rounds[name]])))
        left_out += 1
        left_out[rounds["exact"][-1]] = 0

    counts = {name: [mutual_yeses(world, pairs) for pairs in each] for name, each in rounds.items()}
    ours = rounds["exact"]
    counts["veiled"] = [mutual_yeses(world, pairs, world.shown_z[pairs[:, ::-1].ravel()]) for pairs in ours]
    liking = yes_chance(world.true_ratings(slice(None), world.z))
    appeal = np.average(liking, axis=0, weights=world.seeks[:, world.genders])
    matched = np.isin(np.arange(members), np.concatenate(ours))
    return {
        **{f"mutual_{name}": each[0] for name, each in counts.items()},
        **{f"mutual_{name}_four_rounds": sum(each) / ROUNDS for name, each in counts.items()},
        "mutual_predicted": entrants_of(world, study).mutual_chance(ours[0]).sum(),
        "pairs": len(ours[0]),
        "baseline_pairs": len(rounds["baseline"][0]),
        "matched_in_four_rounds": matched.mean(),
        "least_liked_matched_in_four_rounds": matched[appeal[:members].argsort()[: members // 10]].mean(),
    }


def pair_densely(entrants: Entrants) -> np.ndarray:
    """The plain way for two sides: the whole matrix, and SciPy's exact assignment."""
    women, men = (np.flatnonzero(entrants.gender == gender) for gender in (0, 1))

    def chances(viewers: np.ndarray, shown: np.ndarray) -> np.ndarray:
        ratings = entrants.tastes[viewers] @ entrants.faces[shown].T
        above_floor = ratings >= entrants.floors[viewers, entrants.gender[shown[0]], None]
        return above_floor * expit(entrants.slope[viewers, None] * ratings + entrants.offset[viewers, None])

    worth = chances(women, men) * chances(men, women).T
    rows, columns = linear_sum_assignment(worth, maximize=True)
    return np.column_stack([women[rows], men[columns]])[worth[rows, columns] > 0]


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """Processor time on one thread."""
    with threadpool_limits(1):
        start = time.process_time()
        result = work()
        return time.process_time() - start, result


def two_sided(members: int, repeats: int) -> dict[str, float]:
    world = World(members)
    world.seeks = np.eye(len(GENDERS), dtype=bool)[1 - world.genders]
    entrants = entrants_of(world, calibrate(world))
    runs = []
    for seed in range(repeats):
        dense_seconds, best = timed(partial(pair_densely, entrants))
        seconds, ours = timed(partial(pair, entrants, np.random.default_rng(seed)))
        runs.append(
            (dense_seconds, seconds, entrants.mutual_chance(ours).sum() / entrants.mutual_chance(best).sum())
        )
    dense_times, times, shares = np.array(runs).T
    return {
        "share_of_optimum_two_sided": shares.min(),
        "dense_seconds": np.median(dense_times),
        "pairing_seconds": np.median(times),
        "speedup_over_dense": np.median(dense_times / times),
    }


def share_of_blossom(members: int, seed: int) -> float:
    world = World(members, seed)
    entrants = entrants_of(world, calibrate(world))
    ours = pair(entrants, np.random.default_rng(seed))
    return entrants.mutual_chance(ours).sum() / entrants.mutual_chance(pair_exactly(entrants)).sum()


def main() -> None:
    options = parser(__doc__).parse_args()
    members, seeds = (250, range(1)) if options.quick else (SITE, range(5))
    figures = two_sided(10_000, repeats=1 if options.quick else 3)
    figures["share_of_optimum_mixed"] = min(share_of_blossom(1000, seed) for seed in seeds)
    runs = [outcomes(members, seed) for seed in seeds]
    mean = {name: float(np.mean([run[name] for run in runs])) for name in runs[0]}
    headline = {
        "mutual_over_baseline": mean["mutual_veiled"] / mean["mutual_baseline"],
        "mutual_over_baseline_worst_seed": min(run["mutual_veiled"] / run["mutual_baseline"] for run in runs),
        "mutual_over_baseline_unveiled": mean["mutual_exact"] / mean["mutual_baseline"],
        "mutual_over_baseline_four_rounds": mean["mutual_veiled_four_rounds"]
        / mean["mutual_baseline_four_rounds"],
        "kept_through_veil": mean["mutual_veiled"] / mean["mutual_exact"],
        "share_of_optimum": min(figures["share_of_optimum_two_sided"], figures["share_of_optimum_mixed"]),
    }
    show(headline | figures | {"members": members} | mean, as_json=options.json)


if __name__ == "__main__":
    main()
