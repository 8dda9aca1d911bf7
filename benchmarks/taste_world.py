"""The taste model in the simulated reference world: accuracy, honest intervals, and the cost of a refit."""

import time

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from benchmarks.baseline import fit_lasso, lasso_predictions, standardise
from benchmarks.report import parser, show
from benchmarks.taste_scores import correlation
from contours.maths.geometry.features import features
from contours.maths.geometry.measures import traits
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import GENDERS, shipped, shipped_at_rest
from matching.maths.simulation import Study, World, calibrate, coordinates, draw_ratings, yes_chance
from matching.maths.simulation.world import draw_faces
from matching.maths.taste_model import Posterior, Ratings, describe, fit_members, learn_prior
from matching.maths.taste_model.explaining import Explainer

MEMBERS, RATINGS, FRESH_FACES = 2_000, 20, 400
NINETY = 1.645  # standard deviations


def accuracy(world: World, study: Study, baseline_members: int) -> dict[str, float]:
    """On fresh faces of the genders that each member seeks."""
    rng = np.random.default_rng([world.seed, FRESH_FACES])
    genders = np.arange(FRESH_FACES) % 2
    contours = draw_faces(genders, rng, shipped)
    resting = at_rest(contours)
    truth, sought = world.true_ratings(slice(None), coordinates(resting, genders)), world.seeks[:, genders]

    def mean_r(predicted: NDArray) -> float:
        return float(
            np.mean([correlation(p[s], t[s]) for p, t, s in zip(predicted, truth, sought, strict=False)])
        )

    faces = study.prior.faces(describe(resting), genders)
    cards, values = (column.reshape(len(world), -1) for column in (study.ratings.cards, study.ratings.values))
    posterior = Posterior.of(study.prior, cards, values)
    predicted = posterior.vector @ faces.T

    at_random = np.array(
        [rng.choice(np.flatnonzero(s[study.deck.genders]), RATINGS, False) for s in world.seeks]
    )
    given = draw_ratings(world.true_ratings(slice(None), study.deck.z[at_random]), rng)
    return {
        "accuracy_20": mean_r(predicted),
        "accuracy_10": mean_r(Posterior.of(study.prior, cards[:, :10], values[:, :10]).vector @ faces.T),
        "accuracy_20_random_cards": mean_r(Posterior.of(study.prior, at_random, given).vector @ faces.T),
        "accuracy_crowd_only": mean_r(np.broadcast_to(faces[:, 0], truth.shape)),
        "accuracy_20_lasso": mean_r(lasso_predictions(world, RATINGS, np.arange(baseline_members), contours)),
        "taste_covered_90": (abs(predicted - truth) < NINETY * posterior.doubt(faces, genders))[
            sought
        ].mean(),
        "ratings_covered_90": (
            abs(predicted - draw_ratings(truth, rng)) < NINETY * posterior.spreads()[:, genders]
        )[sought].mean(),
        "yes_predicted": study.tastes.chance(predicted)[sought].mean(),
        "yes_true": yes_chance(truth)[sought].mean(),
    } | words(world, study, cards, values)


def words(world: World, study: Study, cards: NDArray, values: NDArray) -> dict[str, float]:
    """How often "Your type" names a liking, how often rightly, and how often for ratings that are noise."""
    deck, rng = study.deck, np.random.default_rng(world.seed)
    explainer = Explainer.of(study.prior, 0, shipped_at_rest(GENDERS[0]), deck.contours, deck.genders)
    z, measured = deck.z[deck.genders == 0], traits(deck.contours[deck.genders == 0])
    told, right, fooled = [], [], []
    for member in np.flatnonzero(world.seeks[:, 0]):
        likings, of_noise = (
            explainer.likings(Posterior.of(study.prior, cards[member], given), cards[member], given)
            for given in (values[member], rng.permutation(values[member]))
        )
        told.append(bool(likings))
        fooled.append(bool(of_noise))
        for place, liking in enumerate(likings):
            held = measured[:, [earlier.trait for earlier in likings[: place + 1]]]
            slope = np.linalg.lstsq(held - held.mean(axis=0), z @ world.weights[member], rcond=None)[0][-1]
            right.append((slope > 0) == liking.more)
    shares = {"members_told_a_liking": told, "likings_right": right, "told_a_liking_from_noise": fooled}
    return {name: float(np.mean(share)) for name, share in shares.items()}


def speed(study: Study, sizes: tuple[int, ...]) -> dict[str, float]:
    """Processor time on one thread. Larger sites repeat the study's members, which costs the same."""
    deck, rng = study.deck, np.random.default_rng(0)
    cards, values = (column.reshape(-1, RATINGS) for column in (study.ratings.cards, study.ratings.values))
    plain = features(deck.contours)
    standard = standardise(plain, plain)
    figures = {}
    for members in sizes:
        ratings = Ratings.from_table(*(np.resize(table, (members, RATINGS)) for table in (cards, values)))
        start = time.process_time()
        for member in range(30):
            fit_lasso(standard[cards[member]], values[member])
        middle = time.process_time()
        fit_members(learn_prior(deck.described, deck.genders, ratings, rng), ratings, members)
        seconds = time.process_time() - middle
        figures[f"refit_seconds_{members}"] = seconds
        figures[f"refit_speedup_{members}"] = (middle - start) / 30 / (seconds / members)
    return figures


def main() -> None:
    arguments = parser(__doc__).parse_args()
    seeds, baseline_members, sizes = (
        (1, 40, (2_000, 10_000)) if arguments.quick else (3, 70, (2_000, 10_000, 100_000))
    )
    runs = []
    with threadpool_limits(1):
        for seed in range(seeds):
            world = World(MEMBERS, seed)
            study = calibrate(world, RATINGS)
            runs.append(accuracy(world, study, baseline_members))
        figures = {name: float(np.mean([run[name] for run in runs])) for name in runs[0]}
        figures["accuracy_20_worst_seed"] = min(run["accuracy_20"] for run in runs)
        show(figures | speed(study, sizes), as_json=arguments.json)


if __name__ == "__main__":
    main()
