"""The veil: a stranger's face that gives the impression of a member's.

All that a veil takes from the exact contour is which of a few wide bands it falls in, on two readings:
the viewer's predicted rating, and the smile. A face is then drawn from the population to suit those
bands. Whatever is done to that face afterwards, it can say no more than the bands do, so among N faces
nobody can expect to name more of the veils than (pairs of bands) / N. See docs/veil.md.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contours.maths.geometry import layout, measures
from contours.maths.geometry.shape_model import ShapeModel


class Bands(NamedTuple):
    """How a reading is coarsened."""

    edges: tuple[float, ...]
    shown: tuple[float, ...]  # where a veil is put, for each band


# In standard deviations of the viewer's ratings of the population. Each band is shown at about the mean
# of the matches in it, so that a veil neither flatters nor undersells.
RATING_BANDS = Bands((-1.2, -0.4, 0.4, 1.2), (-1.7, -0.8, 0.0, 0.8, 1.8))
# In the units of `measures.smile`: at rest, a slight smile, a full one, a grin.
SMILE_BANDS = Bands((0.2, 0.55, 0.9), (0.0, 0.37, 0.73, 1.1))

NOISE = 0.1  # about a band's place, in standard deviations, so that no two veils read quite alike
SPREAD = 0.85  # of the rest of the face: a striking feature that the member lacks would mislead
# How far each reading gives way when the two pull against each other, as for a taste for smiles.
SLACK = np.diag([0.005, 0.02])
SURVEYED = 512


@dataclass(frozen=True)
class Viewer:
    """Viewer i's predicted rating of a contour is vectors[i] · face_vectors(contour)."""

    face_vectors: Callable[[NDArray], NDArray]  # (n, POINTS, 2) -> (n, d), the same for every viewer
    vectors: NDArray  # (d,), or (n, d) with a viewer for each contour


class Disclosure(NamedTuple):
    """Everything that veils are drawn from. Only `bands` depends on the exact contours."""

    bands: NDArray  # (n, 2)
    targets: NDArray  # (n, 2): the bands' places, in standard deviations about the population's mean
    directions: NDArray  # (n, 2, COMPONENTS): how the same two readings change with a face's scores


def veil(points: ArrayLike, model: ShapeModel, taste: Viewer | None, rng: np.random.Generator) -> NDArray:
    """Veil contours (..., POINTS, 2) of the gender that `model` describes.

    With no taste, the viewer is taken to care for the length of a face.
    """
    return draw(disclose(points, model, taste), model, rng).reshape(np.shape(points))


def disclose(
    points: ArrayLike,
    model: ShapeModel,
    taste: Viewer | None,
    bands: tuple[Bands, Bands] = (RATING_BANDS, SMILE_BANDS),
) -> Disclosure:
    contours = np.reshape(points, (-1, layout.POINTS, 2))
    if not np.isfinite(contours).all():
        raise ValueError("only a contour of finite points can be veiled")
    rating, smile = (_Reading.of(by, contours, model) for by in (taste or _LENGTH, _SMILE))
    rating_bands, smile_bands = bands
    rating_band = np.digitize((rating.values - rating.mean) / rating.spread, rating_bands.edges)
    smile_band = np.digitize(smile.values, smile_bands.edges)
    smile_target = (np.take(smile_bands.shown, smile_band) - smile.mean) / smile.spread
    return Disclosure(
        np.column_stack([rating_band, smile_band]),
        np.column_stack([np.take(rating_bands.shown, rating_band), smile_target]),
        np.stack([rating.directions, smile.directions], axis=1),
    )


def draw(disclosure: Disclosure, model: ShapeModel, rng: np.random.Generator) -> NDArray[np.float32]:
    """Draw strangers, and move each the least way that gives it the disclosed readings."""
    _, targets, directions = disclosure
    scores = SPREAD * model.sample_scores(len(targets), rng)
    misses = rng.normal(targets, NOISE)[..., None] - directions @ scores[..., None]
    steps = np.linalg.solve(directions @ directions.swapaxes(1, 2) + SLACK, misses)
    return model.contours(scores + (steps * directions).sum(axis=1))


class _Reading(NamedTuple):
    """A number read off each contour, beside how it behaves over the population."""

    values: NDArray
    mean: NDArray
    spread: NDArray
    directions: NDArray

    @classmethod
    def of(cls, taste: Viewer, contours: NDArray, model: ShapeModel) -> "_Reading":
        crowd, regression = _survey(model)
        faces = taste.face_vectors(crowd).astype(float)
        mean = faces.mean(axis=0)
        vectors = np.broadcast_to(taste.vectors, (len(contours), len(mean)))
        variances = ((vectors @ np.atleast_2d(np.cov(faces.T))) * vectors).sum(axis=1)
        # A viewer who likes all faces equally is shown the middle band.
        spread = np.sqrt(np.maximum(variances, 1e-6))
        # A taste is only nearly linear in shape, so its direction is the best fit over the population.
        directions = vectors @ (regression @ (faces - mean)).T / spread[:, None]
        return cls((taste.face_vectors(contours) * vectors).sum(axis=1), vectors @ mean, spread, directions)


@lru_cache(maxsize=6)
def _survey(model: ShapeModel) -> tuple[NDArray, NDArray]:
    """A fixed crowd of faces, and the map from anything read off them to its slopes on their scores."""
    scores = model.sample_scores(SURVEYED, np.random.default_rng(0))
    return model.contours(scores), np.linalg.pinv(scores - scores.mean(axis=0))


_SMILE = Viewer(lambda contours: measures.smile(contours)[:, None], np.ones(1))
_LENGTH = Viewer(lambda contours: measures.by_name(contours)["facial_index"][:, None], np.ones(1))
