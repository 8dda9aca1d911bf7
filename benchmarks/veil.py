"""How true a veil is to its owner, and how many veils can be named.

FOLDER holds `photos/`, and `means.csv` with the columns face, gender (0 for a woman to 100 for a man) and,
if it has been rated, attractive. Even a quick run takes every face: a smaller gallery is easier to attack.
"""

import csv
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict

from benchmarks.report import parser, show
from contours.maths.geometry import measures
from contours.maths.geometry.features import features
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import GENDERS, shipped_at_rest
from contours.maths.geometry.veil import FAMILIES, family_of, veil_of
from harness.faces import trace_folder
from matching.maths.taste_model.explaining import NOTICEABLE

# What else a card may show, simulated: five years of students, heights to the centimetre, kinds of hair.
AGES, HEIGHT_SPREAD_CM, LOOKS = 5, 7, 16


def likeness(faces: NDArray, veils: NDArray) -> dict[str, float]:
    """Of one gender's faces at rest, and the veil of each."""
    distances = cdist(_flat(faces), _flat(veils), "sqeuclidean")
    own = distances.diagonal()
    sizes = np.unique(veils, axis=0, return_counts=True)[1]
    return {
        "variance_share": 1 - own.mean() / faces.var(axis=0).sum(),
        "nearer_to_owner": (distances > own).sum(axis=0).mean() / (len(faces) - 1),
        "largest_family": sizes.max() / len(faces),
        # As many families of one size would put two people together as often.
        "effective_families": len(faces) ** 2 / (sizes**2).sum(),
    }


def traits_true(faces: NDArray, veils: NDArray) -> float:
    """Of the traits that a veil noticeably has, the share in which its owner differs the same way."""
    own = measures.traits(faces)
    real, shown = ((traits - own.mean(axis=0)) / own.std(axis=0) for traits in (own, measures.traits(veils)))
    return float((real * shown > 0)[abs(shown) > NOTICEABLE].mean())


def by_plain_k_means(faces: NDArray, gender: int) -> NDArray:
    generated = shipped_at_rest(GENDERS[gender]).sample(10_000, np.random.default_rng(0))
    fitted = KMeans(FAMILIES, n_init=1, random_state=0).fit(_flat(generated))
    return fitted.cluster_centers_[fitted.predict(_flat(faces))].reshape(faces.shape)


def identified(*seen: NDArray) -> float:
    """The share named by an attacker who knows these things of everybody, and sees them on a card.

    Those who show the same are equally likely, so one guess in each such group is right. No attacker does
    better, and more veils of a face add nothing, because they are all one veil.
    """
    return len(np.unique(np.hstack([_flat(each) for each in seen]), axis=0)) / len(seen[0])


def attacks(veils: NDArray) -> dict[str, float]:
    rng, count = np.random.default_rng(0), len(veils)
    look, age = rng.integers(LOOKS, size=count), rng.integers(AGES, size=count)
    height = rng.normal(0, HEIGHT_SPREAD_CM, count).round()
    _, sizes = np.unique(veils, axis=0, return_counts=True)
    return {
        "identified": identified(veils),
        "in_a_family_under_5": sizes[sizes < 5].sum() / count,
        "identified_with_age": identified(veils, age),
        "identified_with_look": identified(veils, look),
        "identified_with_height": identified(veils, height),
        "identified_with_age_and_height": identified(veils, age, height),
        "identified_with_all_three": identified(veils, age, height, look),
    }


def predicts(described: NDArray, impression: NDArray) -> float:
    """The correlation that a ridge reaches on faces that it was not fitted on."""
    folds = KFold(10, shuffle=True, random_state=0)
    predicted = cross_val_predict(RidgeCV(np.logspace(-5, 4, 19)), described, impression, cv=folds)
    return float(np.corrcoef(predicted, impression)[0, 1])


def measure(contours: NDArray, genders: NDArray, attractive: NDArray | None) -> dict[str, float]:
    faces = at_rest(contours)
    veils = veil_of(family_of(faces, genders))
    each = {}
    for gender in np.unique(genders):
        own, shown = faces[genders == gender], veils[genders == gender]
        plain = likeness(own, by_plain_k_means(own, gender))
        each[GENDERS[gender]] = (
            likeness(own, shown)
            | {"traits_true": traits_true(own, shown)}
            | {f"k_means_{name}": value for name, value in plain.items()}
        )
    figures = {"faces": len(faces)} | attacks(veils)
    for name in next(iter(each.values())):
        figures[name] = float(np.mean([found[name] for found in each.values()]))
        figures |= {f"{name}_{gender}": found[name] for gender, found in each.items()}
    if attractive is not None:
        for name, points in (("traced", contours), ("at_rest", faces)):
            terms = features(points)
            standard = (terms - terms.mean(axis=0)) / (terms.std(axis=0) + 1e-6)
            figures[f"attractive_r_{name}"] = predicts(_flat(points), attractive)
            figures[f"attractive_r_{name}_features"] = predicts(standard, attractive)
    return figures


def read_faces(folder: Path) -> tuple[NDArray, NDArray, NDArray | None]:
    """The contours, their rated genders (0 for a woman, 1 for a man), and how attractive each was found."""
    with (folder / "means.csv").open(encoding="utf-8-sig") as table:
        listed = {row["face"]: row for row in csv.DictReader(table)}
    names, contours = trace_folder(folder / "photos")
    rows = [listed[name] for name in names if name in listed]
    genders = np.array([float(row["gender"]) > 50 for row in rows], dtype=int)
    attractive = np.array([row["attractive"] for row in rows], float) if "attractive" in rows[0] else None
    return contours[[name in listed for name in names]], genders, attractive


def _flat(rows: NDArray) -> NDArray:
    return rows.reshape(len(rows), -1).astype(float)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("folder", type=Path)
    arguments = options.parse_args()
    show(measure(*read_faces(arguments.folder)), as_json=arguments.json)


if __name__ == "__main__":
    main()
