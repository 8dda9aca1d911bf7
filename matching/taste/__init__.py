"""The taste model: arrays in, arrays out. docs/taste.md explains it."""

from matching.taste.descriptors import describe
from matching.taste.learning import learn_prior
from matching.taste.posterior import Posterior, Tastes, fit_members
from matching.taste.prior import DIMENSIONS, Prior
from matching.taste.ratings import Ratings

__all__ = ["DIMENSIONS", "Posterior", "Prior", "Ratings", "Tastes", "describe", "fit_members", "learn_prior"]
