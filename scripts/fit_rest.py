"""Fits the face at rest, its shape models and the families: `python -m scripts.fit_rest FOLDER`.

FOLDER is the Face Research Lab London Set: `photos/`, `smiling/` and `faces.csv`.

This moves members between families, so that whoever saw the old veil and the new one learns more than from
either, and it changes what open matches show. Once released, the files that it writes are meant to stay.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from contours.maths.geometry import measures, rest, veil
from contours.maths.geometry.shape_model import GENDERS, ShapeModel
from harness.sittings import Sittings
from scripts.fit_shape_model import fit_models

FACES = 30_000  # generated for each gender
POOLED = 0.3  # the share of them that come from both genders' model: fifty people are a narrow sample of one
TRAITS_WEIGHT = 0.15  # of all the named traits, against all the points
PASSES = 150


def population(own: ShapeModel, pooled: ShapeModel, rng: np.random.Generator) -> NDArray:
    count = round(POOLED * FACES)
    return np.concatenate([own.sample(FACES - count, rng), pooled.sample(count, rng)])


def divide(faces: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """One gender's part of `Families`: k-means, in which a crowded family's handicap rises until none is."""
    spreads = measures.traits(faces).std(axis=0)
    weights = np.sqrt(TRAITS_WEIGHT * faces.var(axis=0).sum() / len(spreads)) / spreads
    places = veil.placed(faces, weights)
    start = KMeans(veil.FAMILIES, n_init=3, random_state=0).fit(places)
    families, handicaps, step = start.labels_, np.zeros(veil.FAMILIES), 0.1 * start.inertia_ / len(faces)
    for _ in range(PASSES):
        means = np.array([faces[families == family].mean(axis=0) for family in range(veil.FAMILIES)])
        handicaps += step * np.log(np.bincount(families) * veil.FAMILIES / len(faces))
        families = veil.nearest(places, veil.placed(means, weights), handicaps)
    return means, handicaps, weights


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    people = Sittings.read(options.parse_args().folder)

    fitted = rest.Rest.fit(people.neutral, people.smiling, people.near)
    _save(Path(str(rest.FILE)), fitted)

    faces = fitted.of(np.concatenate([people.neutral, people.smiling]))
    models = fit_models(faces, np.tile(people.is_woman, 2))
    for gender, model in models.items():
        Path(str(rest.FILE)).with_name(f"{gender}_at_rest.npz").write_bytes(model.to_bytes())

    rng = np.random.default_rng(0)
    parts = [divide(population(models[gender], models["nonbinary"], rng)) for gender in GENDERS]
    _save(Path(str(veil.FILE)), veil.Families(*map(np.array, zip(*parts, strict=True))))


def _save(path: Path, fitted: rest.Rest | veil.Families) -> None:
    np.savez_compressed(path, **{name: array.astype("<f4") for name, array in asdict(fitted).items()})


if __name__ == "__main__":
    main()
