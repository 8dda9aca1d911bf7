"""The taste model: arrays in, arrays out. docs/taste.md explains it."""

from matching.maths.taste_model.descriptors import describe
from matching.maths.taste_model.learning import learn_prior
from matching.maths.taste_model.posterior import Posterior, Tastes, fit_members
from matching.maths.taste_model.prior import DIMENSIONS, TastePrior, veil_vectors
from matching.maths.taste_model.ratings import Ratings

__all__ = [
    "DIMENSIONS",
    "Posterior",
    "Ratings",
    "TastePrior",
    "Tastes",
    "describe",
    "fit_members",
    "learn_prior",
    "veil_vectors",
]
