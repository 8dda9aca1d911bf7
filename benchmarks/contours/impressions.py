"""How much of people's first impressions of a photo the stored contour explains, cross-validated."""

import csv
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from contours.maths.geometry import layout, measures, morphometrics
from contours.maths.geometry.features import features
from contours.maths.geometry.shape_model import superimpose
from contours.maths.vision.template import FOREHEAD
from harness.faces import photos_in

ABOUT_COLOUR_OR_ETHNICITY = {
    *("skin-color", "hair-color", "asian", "middle-eastern", "hispanic"),
    *("islander", "native", "black", "white"),
}
# Like the paper's landmarks, these lie on edges that the photo shows.
SEEN_OUTLINES = np.setdiff1d(np.r_[tuple(layout.OUTLINES.values())], FOREHEAD)


def measure(folder: Path, names: list[str], contours: NDArray, *, quick: bool) -> dict[str, float]:
    with (folder / "means.csv").open() as file:
        rows = {row.pop("face"): row for row in csv.DictReader(file)}
    traits = list(rows[names[0]])
    ratings = np.array([list(rows[name].values()) for name in names], dtype=float)
    of_shape = np.array([trait not in ABOUT_COLOUR_OR_ETHNICITY for trait in traits])
    folds = KFold(3 if quick else 10, shuffle=True, random_state=0)

    def r2(inputs: NDArray, *steps: BaseEstimator) -> NDArray:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            predicted = cross_val_predict(make_pipeline(*steps), inputs.astype(float), ratings, cv=folds)
        return r2_score(ratings, predicted, multioutput="raw_values")

    ridge = RidgeCV(np.logspace(-1, 4, 16), alpha_per_target=True)
    lasso = MultiOutputRegressor(LassoCV(alphas=12, cv=3, tol=1e-3))
    shapes = morphometrics.procrustes(contours)[0].reshape(len(names), -1)
    # Eigenfaces take the photos as they are, so they rely on the data set's own alignment.
    paths = {path.stem: path for path in photos_in(folder / "photos")}
    pixels = np.array([Image.open(paths[name]).convert("L").resize((48, 48)) for name in names])
    scores = {
        "contour": r2(shapes, StandardScaler(), ridge),
        "features": r2(features(contours), StandardScaler(), ridge),
        "craniofacial_lasso": r2(measures.measure(contours), StandardScaler(), lasso),
        "eigenfaces": r2(pixels.reshape(len(names), -1), PCA(100, random_state=0), StandardScaler(), ridge),
    }
    return {
        **{f"r2_{name}": each[of_shape].mean() for name, each in scores.items()},
        **{f"r2_{name}_all_impressions": each.mean() for name, each in scores.items()},
        **_masculinity(contours, ratings[:, traits.index("gender")], folds),
    }


def _masculinity(contours: NDArray, rating: NDArray, folds: KFold) -> dict[str, float]:
    """Among the faces rated as male: shape scores along an axis that was found on the other folds."""
    male = rating > 50
    whole, rating = superimpose(contours[male])[0], rating[male]
    outlines = morphometrics.procrustes(whole[:, SEEN_OUTLINES])[0]

    def r(shapes: NDArray, find_axis: Callable[[NDArray, NDArray], NDArray]) -> float:
        scores = np.empty(len(rating))
        for kept, left_out in folds.split(shapes):
            axis = find_axis(shapes[kept], rating[kept])
            scores[left_out] = morphometrics.shape_scores(shapes[left_out] - shapes[kept].mean(axis=0), axis)
        return np.corrcoef(scores, rating)[0, 1]

    def ridge_axis(shapes: NDArray, rated: NDArray) -> NDArray:
        return RidgeCV(np.logspace(-5, 0, 11)).fit(shapes.reshape(len(rated), -1), rated).coef_.reshape(-1, 2)

    return {
        "masculinity_r": r(outlines, morphometrics.regress),
        "masculinity_r_all_points": r(whole, morphometrics.regress),
        "masculinity_r_ridge_axis": r(whole, ridge_axis),
    }
