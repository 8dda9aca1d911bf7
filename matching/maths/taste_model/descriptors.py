"""From a contour to the few numbers that a taste is linear in."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contours.maths.geometry import features as caf
from contours.maths.geometry import layout
from contours.maths.geometry.morphometrics import symmetrise

GENDER_COUNT = 3
COMPONENTS = 40
TYPICALITY_COMPONENTS = 16
POINTS_WEIGHT = 0.5  # of all the points, against all the features
# Faces at rest vary mostly in a few ways, and tastes in more. So each component is divided by this power of
# its spread. A higher one would bring back what is left of a smile.
EVENING = 0.25
LIMIT = 4.0  # standard deviations; a face beyond it counts as lying on it
COLUMNS = 2 + COMPONENTS  # of `Basis.coordinates`: a constant, atypicality, the components

_OUTLINE = caf.GROUPS["non_outline"].start
_HALF = np.flatnonzero(np.arange(layout.POINTS) <= layout.MIRROR)
# Features that share a unit: each part's Fourier terms, the sizes, the angles, the distances.
_KINDS = [name.split("_")[0 if column < _OUTLINE else 1] for column, name in enumerate(caf.NAMES)]


def describe(contours: ArrayLike) -> NDArray[np.float32]:
    """A row for each contour: the paper's 94 features, and then its points.

    Each b_n enters as its real and imaginary parts, which do not jump where the phase wraps. The points
    carry what the Fourier terms of a radius leave out, such as the line between the lips.
    """
    # Cards are symmetric, so ratings say nothing about a traced face's asymmetry.
    points = symmetrise(layout.normalise(contours), layout.MIRROR)
    terms = np.hstack([caf.fourier_terms(points, part) for part in caf.PARTS])
    half = points[:, _HALF]
    half[..., 1] -= half[..., 1].mean(axis=1, keepdims=True)
    flat = half.reshape(len(points), 2 * len(_HALF))
    shape = flat / np.linalg.norm(flat, axis=1, keepdims=True)
    return np.hstack([terms.view(float), caf.non_outline_features(points), shape], dtype=np.float32)


@dataclass(frozen=True)
class Basis:
    """The principal components of a deck, about the mean of each gender."""

    centres: NDArray  # (genders, described)
    axes: NDArray  # (described, COMPONENTS); the components' variances add up to about 1
    spreads: NDArray  # (COMPONENTS,)
    of_points: NDArray  # (COMPONENTS, COMPONENTS): the part of the components that lies in the points
    distance: NDArray  # the mean and standard deviation of a face's distance from its centre

    @classmethod
    def fit(cls, described: NDArray, genders: NDArray) -> "Basis":
        centres = np.array(
            [
                described[genders == gender if gender in genders else ...].mean(axis=0)
                for gender in range(GENDER_COUNT)
            ]
        )
        centred = (described - centres[genders]).astype(float)
        scale = _scale(centred.var(axis=0))
        scaled = centred / scale
        variances, axes = np.linalg.eigh(scaled.T @ scaled / len(scaled))
        leading = axes[:, : -COMPONENTS - 1 : -1]
        points = leading[len(caf.NAMES) :]
        kept = variances[: -COMPONENTS - 1 : -1].clip(min=1e-6 * variances.max())
        gains = kept ** (-EVENING / 2)
        gains *= np.sqrt(kept.sum() / (kept @ gains**2))
        axes = leading * gains / scale[:, None] / np.sqrt(variances.sum())
        components = centred @ axes
        distances = _distances(components)
        return cls(
            centres,
            axes.astype(np.float32),
            components.std(axis=0),
            points.T @ points,
            np.array([distances.mean(), distances.std()]),
        )

    def coordinates(self, described: NDArray, genders: NDArray | int) -> NDArray:
        """(n, COLUMNS). Whatever the deck never varies is projected away, so it cannot sway a prediction."""
        components = (described - self.centres[genders]) @ self.axes
        components = components.clip(-LIMIT * self.spreads, LIMIT * self.spreads)
        atypicality = (_distances(components) - self.distance[0]) / self.distance[1]
        return np.column_stack([np.ones(len(components)), atypicality.clip(-LIMIT, LIMIT), components])


def _distances(components: NDArray) -> NDArray:
    # Only the leading components, in which traced faces spread just as generated ones do.
    return np.linalg.norm(components[:, :TYPICALITY_COMPONENTS], axis=1)


def _scale(variances: NDArray) -> NDArray:
    """Standardise the features, and scale the points all alike."""
    features, points = np.split(variances, [len(caf.NAMES)])
    _, kind = np.unique(_KINDS, return_inverse=True)
    # A feature that the deck hardly varies must not be blown up: traced faces do vary it.
    floor = 0.05 * (np.bincount(kind, features) / np.bincount(kind))[kind]
    weight = POINTS_WEIGHT * (features / (features + floor)).sum()
    return np.sqrt(np.concatenate([features + floor, np.full(len(points), points.sum() / weight)]))
