"""How many veils can be named, and how much of a face's impression they keep.

FOLDER holds `photos/`, and `means.csv` with the columns face, gender and happy (0 to 100). The viewers
are simulated: members of the reference world, each with the taste learned from twenty ratings.
"""

import csv
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold

from benchmarks import veil_attacks as attacks
from benchmarks.report import parser, show
from contours.maths.geometry import layout
from contours.maths.geometry.shape_model import GENDERS, ShapeModel, shipped
from contours.maths.geometry.veil import RATING_BANDS, SMILE_BANDS, Bands, Viewer, disclose, draw, veil
from harness.faces import trace_folder
from matching.maths.simulation import Study, World, calibrate
from matching.maths.taste_model import describe

CURVE = ((2, 2), (3, 3), (4, 3), (7, 6), (10, 8), (20, 16))  # numbers of rating and smile bands
# Normal noise, in standard deviations, that keeps about as much of the readings as the bands do.
RIVAL_NOISE = 0.3


@dataclass(frozen=True)
class Gallery:
    """The faces of one gender, as one viewer's taste sees them. An attacker knows a match's gender."""

    rows: NDArray
    contours: NDArray
    model: ShapeModel
    taste: Viewer

    def rate(self, contours: NDArray) -> NDArray:
        return self.taste.face_vectors(contours) @ self.taste.vectors

    def bands(self) -> NDArray:
        return disclose(self.contours, self.model, self.taste).bands


class Happiness:
    """Predicts the `happy` impression by a ridge on the points, fitted without the face in question."""

    def __init__(self, contours: NDArray, happy: NDArray) -> None:
        flat = contours.reshape(len(contours), -1).astype(float)
        self.weights, self.intercepts = np.empty_like(flat), np.empty(len(flat))
        for fitted, scored in KFold(5, shuffle=True, random_state=0).split(flat):
            ridge = RidgeCV(np.logspace(-3, 2, 11)).fit(flat[fitted], happy[fitted])
            self.weights[scored], self.intercepts[scored] = ridge.coef_, ridge.intercept_
        self.exact = self.predict(contours)

    def predict(self, contours: NDArray) -> NDArray:
        return (contours.reshape(len(contours), -1) * self.weights).sum(axis=1) + self.intercepts


# A mechanism veils a gallery, and says how many of those veils its best attacker names.
Veiled = tuple[NDArray, float]


def banded(gallery: Gallery, rng: np.random.Generator, bands: tuple[Bands, Bands]) -> Veiled:
    disclosure = disclose(gallery.contours, gallery.model, gallery.taste, bands)
    return draw(disclosure, gallery.model, rng), attacks.from_bands(disclosure.bands)


def noisy(gallery: Gallery, rng: np.random.Generator) -> Veiled:
    """The same two readings, with normal noise in place of bands."""
    fine = even_bands(2000, -8, 8)
    exact = disclose(gallery.contours, gallery.model, gallery.taste, (fine, fine))
    released = rng.normal(exact.targets, RIVAL_NOISE)
    veils = draw(exact._replace(targets=released), gallery.model, rng)
    return veils, attacks.from_noisy_readings(exact.targets, released)


def blended(gallery: Gallery, rng: np.random.Generator) -> Veiled:
    """Half the member's face and half a stranger's."""

    def blend() -> NDArray:
        return (gallery.contours + gallery.model.sample(len(gallery.contours), rng)) / 2

    return blend(), attacks.by_rehearsal(blend, rehearsals=8)


def even_bands(count: int, low: float, high: float) -> Bands:
    ends = np.linspace(low, high, count + 1)
    return Bands(tuple(ends[1:-1]), tuple((ends[:-1] + ends[1:]) / 2))


def judge(viewers: list[list[Gallery]], happiness: Happiness, mechanism: partial[Veiled]) -> dict[str, float]:
    """Means over viewers. Ratings are compared within a gender, whose mean would flatter them."""
    named, ratings, happy = [], [], []
    for galleries in viewers:
        veils = np.empty((len(happiness.exact), layout.POINTS, 2), dtype=np.float32)
        for gallery in galleries:
            veils[gallery.rows], count = mechanism(gallery)
            named.append(count)
            ratings.append(
                np.corrcoef(gallery.rate(veils[gallery.rows]), gallery.rate(gallery.contours))[0, 1]
            )
        happy.append(np.corrcoef(happiness.predict(veils), happiness.exact)[0, 1])
    return {
        "identified": sum(named) / len(viewers) / len(happiness.exact),
        "rating_r": float(np.mean(ratings)),
        "happy_r": float(np.mean(happy)),
    }


def further_attacks(viewers: list[list[Gallery]], rng: np.random.Generator) -> Iterator[tuple[str, float]]:
    faces = sum(len(gallery.rows) for gallery in viewers[0])
    rehearsed = [
        attacks.by_rehearsal(partial(veil, gallery.contours, gallery.model, gallery.taste, rng))
        for gallery in viewers[0]
    ]
    yield "identified_from_points", sum(rehearsed) / faces

    by_gender = [[gallery.bands() for gallery in same] for same in zip(*viewers, strict=True)]
    for count in (2, 5):
        groups = range(len(viewers) - count + 1)
        named = sum(attacks.from_bands(*bands[at : at + count]) for bands in by_gender for at in groups)
        yield f"identified_from_{count}_veils", named / len(groups) / faces

    # Rounds favour faces that the viewer rates highest, and the top band has the fewest to hide among.
    lengths = [
        disclose(gallery.contours, gallery.model, None, (even_bands(2, -1, 1), SMILE_BANDS)).bands[:, :1]
        for gallery in viewers[0]
    ]
    seen = [
        np.hstack([one, length]) for bands, length in zip(by_gender, lengths, strict=True) for one in bands
    ]
    top = [bands[bands[:, 0] == len(RATING_BANDS.edges)] for bands in seen]
    for name, groups_seen, columns in (
        ("identified_in_top_band", top, 2),
        ("with_length_identified", seen, 3),
        ("with_length_identified_in_top_band", top, 3),
    ):
        named = sum(attacks.from_bands(bands[:, :columns]) for bands in groups_seen)
        yield name, named / sum(map(len, groups_seen))


def galleries_of(study: Study, viewer: int, contours: NDArray, genders: NDArray) -> list[Gallery]:
    def face_vectors(points: NDArray, gender: int) -> NDArray:
        return study.prior.faces(describe(points), gender)

    return [
        Gallery(
            np.flatnonzero(genders == gender),
            contours[genders == gender],
            shipped(GENDERS[gender]),
            Viewer(partial(face_vectors, gender=gender), study.tastes.vectors[viewer]),
        )
        for gender in np.unique(genders)
    ]


def measure(contours: NDArray, genders: NDArray, happy: NDArray, viewer_count: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    study = calibrate(World(members=400))
    viewers = [galleries_of(study, viewer, contours, genders) for viewer in range(viewer_count)]
    happiness = Happiness(contours, happy)

    figures = {"faces": len(contours)} | judge(
        viewers, happiness, partial(banded, rng=rng, bands=(RATING_BANDS, SMILE_BANDS))
    )
    figures |= further_attacks(viewers, rng)
    rivals = {
        f"bands_{ratings}x{smiles}": partial(
            banded, rng=rng, bands=(even_bands(ratings, -2.2, 2.2), even_bands(smiles, -0.15, 1.3))
        )
        for ratings, smiles in CURVE
    } | {"noise": partial(noisy, rng=rng), "blend": partial(blended, rng=rng)}
    for name, mechanism in rivals.items():
        judged = judge(viewers[: viewer_count // 4], happiness, mechanism)
        figures |= {f"{name}_{figure}": value for figure, value in judged.items()}

    gallery = viewers[0][0]
    crowd = gallery.model.sample(5000, rng)
    start = time.process_time()
    veil(crowd, gallery.model, gallery.taste, rng)
    return figures | {"microseconds_per_veil": 1e6 * (time.process_time() - start) / len(crowd)}


def read_faces(folder: Path) -> tuple[NDArray, NDArray, NDArray]:
    """The contours, their rated genders (0 for a woman, 1 for a man), and how happy each looks."""
    names, contours = trace_folder(folder / "photos")
    with (folder / "means.csv").open(encoding="utf-8-sig") as table:
        rows = {row["face"]: row for row in csv.DictReader(table)}
    gender, happy = np.array([(rows[name]["gender"], rows[name]["happy"]) for name in names], dtype=float).T
    return contours, (gender > 50).astype(int), happy


def main() -> None:
    options = parser(__doc__)
    options.add_argument("folder", type=Path)
    arguments = options.parse_args()
    # Even a quick run takes every face, because a smaller gallery is an easier one to attack.
    figures = measure(*read_faces(arguments.folder), viewer_count=8 if arguments.quick else 40)
    show(figures, as_json=arguments.json)


if __name__ == "__main__":
    main()
