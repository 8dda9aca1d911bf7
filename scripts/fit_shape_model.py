"""Fits the shipped shape models: `python -m scripts.fit_shape_model FOLDER`.

FOLDER is the Face Research Lab London Set: `photos/`, `smiling/` and `faces.csv`.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import shape_model
from contours.maths.geometry.shape_model import SHARES, ShapeModel, opening, principal_axes, superimpose
from harness.faces import trace_folder

# The set is of one studio, one camera and mostly young adults. Members and their photos vary more.
SPREAD = 1.1


def fit_models(points: NDArray, is_woman: NDArray) -> dict[str, ShapeModel]:
    shapes, reference = superimpose(points)
    woman, man = shapes[is_woman].mean(axis=0), shapes[~is_woman].mean(axis=0)
    deviations = SPREAD * (shapes - np.where(is_woman[:, None, None], woman, man))
    within = deviations / np.sqrt(len(shapes))

    def model(centre: NDArray, group: NDArray, *spreads: NDArray) -> ShapeModel:
        axes = principal_axes(np.concatenate(spreads))
        return ShapeModel(reference, centre, axes, np.quantile(opening(shapes[group]), SHARES))

    def gendered(centre: NDArray, group: NDArray) -> ShapeModel:
        # Some fifty people are too few to hide one among, so half of the covariance is everybody's.
        return model(centre, group, within / np.sqrt(2), deviations[group] / np.sqrt(2 * group.sum()))

    return {
        "woman": gendered(woman, is_woman),
        "man": gendered(man, ~is_woman),
        "nonbinary": model((woman + man) / 2, np.full(len(shapes), True), within, (woman - man)[None] / 2),
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    folder = options.parse_args().folder
    with (folder / "faces.csv").open(newline="") as table:
        genders = {row["face"]: row["gender"] for row in csv.DictReader(table)}
    neutral, smiling = trace_folder(folder / "photos"), trace_folder(folder / "smiling")
    # People mostly smile for a dating photo, so that sitting counts twice.
    traced = [neutral, smiling, smiling]
    is_woman = np.array([genders[name] == "female" for names, _ in traced for name in names])
    models = fit_models(np.concatenate([points for _, points in traced]), is_woman)
    for gender, model in models.items():
        path = Path(shape_model.__file__).parent / "shapes" / f"{gender}.npz"
        path.write_bytes(model.to_bytes())
        print(path)


if __name__ == "__main__":
    main()
