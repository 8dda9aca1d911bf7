"""The paper's model applied to each member alone: `LassoCV` on the 94 standardised features."""

import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV

from contours.maths.geometry.features import features
from matching.maths.simulation import World, draw_ratings
from matching.maths.simulation.study import SimulatedDeck


def standardise(values: NDArray, like: NDArray) -> NDArray:
    spread = like.std(axis=0)
    return (values - like.mean(axis=0)) / np.where(spread > 1e-6, spread, np.inf)


def fit_lasso(standardised: NDArray, ratings: NDArray, **options: float) -> LassoCV:
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        return LassoCV(**options).fit(standardised, ratings.astype(float))


def lasso_predictions(
    world: World, ratings: int = 20, viewers: NDArray | None = None, contours: NDArray | None = None
) -> NDArray:
    """(viewers, contours), after rating random cards. By default everybody views everybody."""
    rng = np.random.default_rng([world.seed, ratings])
    deck = SimulatedDeck.deal(rng)
    raw = features(deck.contours)
    cards = standardise(raw, raw)
    faces = standardise(features(world.contours if contours is None else contours), raw)
    predictions = []
    for viewer in range(len(world)) if viewers is None else viewers:
        asked = rng.choice(np.flatnonzero(world.seeks[viewer][deck.genders]), ratings, replace=False)
        given = draw_ratings(world.true_ratings(np.array([viewer]), deck.z[asked])[0], rng)
        predictions.append(fit_lasso(cards[asked], given).predict(faces))
    return np.array(predictions)
