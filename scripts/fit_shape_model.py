"""Fits the shipped shape models: `python -m scripts.fit_shape_model FOLDER`.

FOLDER is the Face Research Lab London Set: `photos/`, `smiling/` and `faces.csv`.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.faces import trace_folder
from contours.geometry import shape_model
from contours.geometry.shape_model import SHARES, ShapeModel, opening, principal_axes, superimpose

# The set is of one studio, one camera and mostly young adults. Members and their photos vary more.
SPREAD = 1.1


def fit_models(points: NDArray, is_woman: NDArray) -> dict[str, ShapeModel]:
    """Some fifty people are too few to hide one among, so the genders share one covariance."""
    shapes, reference = superimpose(points)
    woman, man = shapes[is_woman].mean(axis=0), shapes[~is_woman].mean(axis=0)
    deviations = shapes - np.where(is_woman[:, None, None], woman, man)
    within = SPREAD * deviations / np.sqrt(len(shapes) - 2)
    pooled = np.concatenate([within, [(woman - man) / 2]])
    return {
        gender: ShapeModel(reference, centre, principal_axes(spread), np.quantile(opening(group), SHARES))
        for gender, centre, spread, group in (
            ("woman", woman, within, shapes[is_woman]),
            ("man", man, within, shapes[~is_woman]),
            ("nonbinary", (woman + man) / 2, pooled, shapes),
        )
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    folder = options.parse_args().folder
    with (folder / "faces.csv").open(newline="") as table:
        genders = {row["face"]: row["gender"] for row in csv.DictReader(table)}
    traced = [trace_folder(folder / sitting) for sitting in ("photos", "smiling")]
    is_woman = np.array([genders[name] == "female" for names, _ in traced for name in names])
    models = fit_models(np.concatenate([points for _, points in traced]), is_woman)
    for gender, model in models.items():
        path = Path(shape_model.__file__).parent / "shapes" / f"{gender}.npz"
        path.write_bytes(model.to_bytes())
        print(f"{path}: {len(is_woman)} contours")


if __name__ == "__main__":
    main()
