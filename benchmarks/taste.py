"""How well a few ratings predict a real rater's other ratings.

FOLDER holds photos/, faces.csv (face, gender) and ratings.csv (rater, face, rating). A rater need not
have seen every face. Each split keeps a fifth of the faces and a third of the raters from the prior.
Those raters then give some ratings of the other faces, and are predicted on the unseen ones.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import RepeatedStratifiedKFold

from benchmarks.baseline import fit_lasso, standardise
from benchmarks.report import parser, show
from benchmarks.taste_scores import correlation, interval
from contours.maths.geometry.features import features
from contours.maths.geometry.rest import at_rest
from harness.faces import trace_folder
from matching.maths.taste_model import Posterior, Ratings, TastePrior, describe, learn_prior
from matching.maths.taste_model.ratings import HIGHEST, LOWEST

FOLDS = 5
MOST_RATERS = 300  # for the prior; more only take longer
COUNTS = (10, 20, 40, 80)
DRAWS = 5  # of which ratings a rater gives first, for the models that are cheap to fit
# The upper half of LassoCV's default penalties. The lower half takes nine tenths of the time, and overfits.
SHORT_PATH = {"eps": 1e-3 ** (50 / 99), "alphas": 51}
GENDERS = {"female": 0, "woman": 0, "male": 1, "man": 1}
MODELS = {
    "mkq": "MKQ",
    "plain": "MKQ on the plain 94 features",
    "crowd": "the crowd alone",
    "own_mean": "the rater's own mean",
    "ridge": "RidgeCV per rater",
    "lasso": "LassoCV per rater",
}


@dataclass(frozen=True)
class RatedSet:
    contours: NDArray
    genders: NDArray
    table: NDArray  # (raters, faces), with 0 for a face not rated

    @classmethod
    def read(cls, folder: Path) -> "RatedSet":
        names, contours = trace_folder(folder / "photos")
        with (folder / "faces.csv").open(encoding="utf-8-sig") as file:
            genders = {row["face"]: GENDERS.get(row["gender"].lower(), 2) for row in csv.DictReader(file)}
        listed = [row for row, name in enumerate(names) if name in genders]
        kept = [names[row] for row in listed]
        return cls(contours[listed], np.array([genders[name] for name in kept]), read_ratings(folder, kept))


def read_ratings(folder: Path, names: list[str]) -> NDArray:
    """(raters, names), with 0 for a face not rated."""
    columns = {name: column for column, name in enumerate(names)}
    raters: dict[str, NDArray] = defaultdict(lambda: np.zeros(len(columns)))
    with (folder / "ratings.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            if row["face"] in columns and row["rating"] not in ("", "NA"):
                raters[row["rater"]][columns[row["face"]]] = float(row["rating"])
    return np.array([*raters.values()])


def run_split(
    rated: RatedSet, seen: NDArray, unseen: NDArray, tested: int, lasso_counts: tuple[int, ...], seed: int
) -> dict[str, float]:
    """Every model's correlation and RMSE, on the same `tested` raters."""
    rng = np.random.default_rng(seed)
    newcomers, crowd = np.split(rng.permutation(rated.table), [len(rated.table) // 3])
    usable = ((newcomers[:, seen] > 0).sum(axis=1) >= COUNTS[0]) & (
        (newcomers[:, unseen] > 0).sum(axis=1) > 2
    )
    crowd = crowd[:MOST_RATERS]
    who, cards = np.nonzero(crowd[:, seen])
    ratings = Ratings(who, cards, crowd[:, seen][who, cards])[rng.permutation(len(who))]

    plain, genders = features(rated.contours), rated.genders
    standard = standardise(plain, plain[seen])
    priors: dict[str, tuple[TastePrior, NDArray]] = {}
    for name, described in [("mkq", describe(at_rest(rated.contours)).astype(float)), ("plain", plain)]:
        prior = learn_prior(described[seen], genders[seen], ratings, rng)
        priors[name] = prior, prior.faces(described[unseen], genders[unseen])

    def predictions(cards: NDArray, values: NDArray, count: int, draw: int) -> Iterator[tuple[str, NDArray]]:
        for name, (prior, faces) in priors.items():
            yield name, faces @ Posterior.of(prior, cards, values).vector
        prior, faces = priors["mkq"]
        yield "crowd", faces[:, 0] + np.mean(values - prior.cards[cards, 0])
        yield "own_mean", np.full(len(unseen), values.mean())
        if draw == 0:
            x = standard[seen[cards]]
            yield "ridge", RidgeCV(np.logspace(-1, 5, 25)).fit(x, values).predict(standard[unseen])
            if count in lasso_counts:
                yield "lasso", fit_lasso(x, values, **SHORT_PATH).predict(standard[unseen])

    scores = defaultdict(list)
    for rater in newcomers[usable][:tested]:
        truth = rater[unseen]
        groups = [(truth > 0) & (genders[unseen] == gender) for gender in np.unique(genders)]
        groups = [group for group in groups if group.sum() > 2 and np.ptp(truth[group])]
        for draw in range(DRAWS):
            order = rng.permutation(np.flatnonzero(rater[seen]))
            for count in COUNTS:
                for name, predicted in predictions(order[:count], rater[seen][order[:count]], count, draw):
                    errors = (predicted.clip(LOWEST, HIGHEST) - truth)[truth > 0]
                    scores[f"{name}_rmse_{count}"].append(np.mean(errors**2))
                    scores[f"{name}_r_{count}"] += [correlation(predicted[g], truth[g]) for g in groups]
    split = {key: float(np.mean(values)) ** (0.5 if "rmse" in key else 1) for key, values in scores.items()}
    return split | {
        "gain_over_crowd_40": split["mkq_r_40"] - split["crowd_r_40"],
        "mkq_10_less_lasso_80_r": split["mkq_r_10"] - split["lasso_r_80"],
        "mkq_10_less_lasso_80_rmse": split["mkq_rmse_10"] - split["lasso_rmse_80"],
        "mkq_20_less_ridge_40_r": split["mkq_r_20"] - split["ridge_r_40"],
        "mkq_20_less_ridge_40_rmse": split["mkq_rmse_20"] - split["ridge_rmse_40"],
        "most_ratings": min(COUNTS[-1], (newcomers[:, seen] > 0).sum(axis=1).max()),
    }


def measure(rated: RatedSet, *, quick: bool) -> dict[str, float]:
    repeats, tested, lasso_counts = (2, 20, (80,)) if quick else (6, 50, (20, 80))
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    splits = Parallel(n_jobs=2)(
        delayed(run_split)(rated, seen, unseen, tested, lasso_counts, seed)
        for seed, (seen, unseen) in enumerate(folds.split(rated.genders, rated.genders))
    )
    figures: dict[str, float] = {
        "faces": len(rated.genders),
        "raters": len(rated.table),
        "splits": len(splits),
    }
    for key in splits[0]:
        figures[key], figures[f"{key}_ci"] = interval([split[key] for split in splits])
    return figures


def print_table(figures: dict[str, float]) -> None:
    def cell(key: str) -> str:
        return f"{figures[key]:.3f} ± {figures[key + '_ci']:.3f}" if key in figures else "-"

    print("{faces} faces, {raters} raters, {splits} splits; ± is a 95% interval over them.".format(**figures))
    print(f"A rater had up to {figures['most_ratings']:.0f} ratings to give; counts are capped at that.")
    for score, title in {"r": "Correlation within a gender", "rmse": "RMSE"}.items():
        print(f"\n{title:<30}" + "".join(f"{f'{count} ratings':>16}" for count in COUNTS))
        for name, label in MODELS.items():
            print(f"{label:<30}" + "".join(f"{cell(f'{name}_{score}_{count}'):>16}" for count in COUNTS))
    print("\nPaired differences")
    for key in figures:
        if ("_less_" in key or "_over_" in key) and not key.endswith("_ci"):
            print(f"{key:<30}{cell(key):>16}")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("folder", type=Path)
    arguments = options.parse_args()
    figures = measure(RatedSet.read(arguments.folder), quick=arguments.quick)
    if arguments.json:
        show(figures, as_json=True)
    else:
        print_table(figures)


if __name__ == "__main__":
    main()
