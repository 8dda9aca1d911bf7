"""Whether a prediction follows the person or the photo.

FOLDER is as for `benchmarks.taste`, with a second photo of each person in `smiling/`. Everybody's face at
rest comes from a map that was fitted without them. Half of the people show each photo, and then all swap.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold

from benchmarks.report import parser, show
from benchmarks.taste import MOST_RATERS, read_ratings
from benchmarks.taste_scores import correlation
from contours.maths.geometry.rest import Rest
from harness.sittings import Sittings
from matching.maths.simulation import World, calibrate
from matching.maths.taste_model import Posterior, Ratings, describe, learn_prior

FOLDS, VIEWERS, RATINGS = 6, 200, 20


def unseen_at_rest(people: Sittings) -> NDArray:
    """The neutral, smiling and near contours (3, people, POINTS, 2), at rest."""
    traced = np.array([people.neutral, people.smiling, people.near])
    faces = np.empty_like(traced)
    for fitted, scored in KFold(FOLDS, shuffle=True, random_state=0).split(people.names):
        faces[:, scored] = Rest.fit(*traced[:, fitted]).of(traced[:, scored])
    return faces


def by_real_raters(faces: NDArray, genders: NDArray, table: NDArray) -> NDArray:
    """Predicted ratings (sittings, viewers, people), for raters whom the prior has not seen."""
    rng = np.random.default_rng(0)
    viewers, crowd = np.split(rng.permutation(table), [min(VIEWERS, len(table) // 3)])
    who, cards = np.nonzero(crowd[:MOST_RATERS])
    prior = learn_prior(
        describe(faces[0]).astype(float), genders, Ratings(who, cards, crowd[who, cards]), rng
    )
    given = [rng.permutation(np.flatnonzero(viewer))[:RATINGS] for viewer in viewers]
    tastes = [Posterior.of(prior, seen, row[seen]).vector for row, seen in zip(viewers, given, strict=True)]
    return np.array([tastes @ prior.faces(describe(sitting), genders).T for sitting in faces])


def by_simulated_members(faces: NDArray, genders: NDArray) -> NDArray:
    study = calibrate(World(members=2 * VIEWERS))
    return np.array([study.tastes.vectors @ study.prior.faces(describe(one), genders).T for one in faces])


def across_a_swap(first: NDArray, second: NDArray) -> float:
    """The mean over viewers, each with their own draw of who shows which photo."""
    swapped = np.random.default_rng(0).random(first.shape) < 0.5
    before, after = np.where(swapped, first, second), np.where(swapped, second, first)
    return float(np.mean([correlation(*pair) for pair in zip(before, after, strict=True)]))


def measure(people: Sittings, table: NDArray) -> dict[str, float]:
    traced, faces = np.array([people.neutral, people.smiling, people.near]), unseen_at_rest(people)
    genders, groups = (~people.is_woman).astype(int), {"woman": people.is_woman, "man": ~people.is_woman}
    figures: dict[str, float] = {"people": len(genders)}
    for name, (neutral, smiling, near) in {
        "traced": by_real_raters(traced, genders, table),
        "at_rest": by_real_raters(faces, genders, table),
        "at_rest_simulated": by_simulated_members(faces, genders),
    }.items():
        for gender, own in groups.items():
            figures[f"smile_r_{name}_{gender}"] = across_a_swap(neutral[:, own], smiling[:, own])
            figures[f"camera_r_{name}_{gender}"] = across_a_swap(neutral[:, own], near[:, own])
    for name, sittings in (("traced", traced), ("at_rest", faces)):
        neutral, smiling, _ = sittings.reshape(3, len(genders), -1)
        figures[f"recognised_{name}"] = np.mean(cdist(smiling, neutral).argmin(axis=1) == range(len(genders)))
    missed = ((faces[0] - people.neutral) ** 2).mean(axis=0).sum()
    return figures | {"neutral_variance_kept": 1 - missed / people.neutral.var(axis=0).sum()}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("folder", type=Path)
    arguments = options.parse_args()
    people = Sittings.read(arguments.folder)
    show(measure(people, read_ratings(arguments.folder, people.names)), as_json=arguments.json)


if __name__ == "__main__":
    main()
