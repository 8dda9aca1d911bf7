"""The reference world: simulated members, their faces and their true tastes.

Its constants fit the mean (3.54) and spread (1.47) of the 13,311 field ratings of Zhou, Lu and Ding.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr

from contours.maths.geometry import layout
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import GENDERS, ShapeModel, shipped, shipped_at_rest
from contours.maths.geometry.veil import family_of, veil_of

COMPONENTS = 40
MEAN_RATING, GENEROSITY, CROWD, PERSONAL, NOISE = 3.54, 0.7, 0.5, 0.8, 0.88
SEEK_OTHER, SEEK_OWN, SEEK_BOTH = 0.85, 0.08, 0.07

_SALIENCE = 1 / np.arange(1, COMPONENTS + 1)
_SALIENCE /= np.linalg.norm(_SALIENCE)
# Each of these draws from its own stream, so that none depends on the size of the world.
_CROWD, _MEMBER, _SEEKING, _FACES = range(4)


@dataclass(frozen=True)
class TrueTaste:
    bias: float
    weights: NDArray

    def rating(self, z: NDArray) -> NDArray:
        """The rating of faces before noise, rounding and clipping."""
        return MEAN_RATING + self.bias + z @ self.weights


def true_taste(seed: int, member: int) -> TrueTaste:
    """The taste of one member of the world with this seed."""
    return _taste(_crowd(seed), seed, member)


def _crowd(seed: int) -> NDArray:
    crowd = _SALIENCE * np.random.default_rng([seed, _CROWD]).standard_normal(COMPONENTS)
    return CROWD * crowd / np.linalg.norm(crowd)


def _taste(crowd: NDArray, seed: int, member: int) -> TrueTaste:
    draws = np.random.default_rng([seed, _MEMBER, member]).standard_normal(1 + COMPONENTS)
    return TrueTaste(GENEROSITY * draws[0], crowd + PERSONAL * _SALIENCE * draws[1:])


def draw_ratings(true_ratings: NDArray, rng: np.random.Generator) -> NDArray[np.int8]:
    return np.rint(rng.normal(true_ratings, NOISE)).clip(1, 7).astype(np.int8)


def yes_chance(true_ratings: NDArray) -> NDArray:
    """The chance that a drawn rating is 5 or more."""
    return ndtr((true_ratings - 4.5) / NOISE)


def coordinates(faces: NDArray, genders: ArrayLike) -> NDArray:
    """z: the leading principal components of faces at rest, each within its gender."""
    genders = np.broadcast_to(genders, len(faces))
    z = np.empty((len(faces), COMPONENTS))
    for gender in np.unique(genders):
        own = genders == gender
        z[own] = shipped_at_rest(GENDERS[gender]).scores(faces[own])[:, :COMPONENTS]
    return z


def draw_faces(
    genders: NDArray, rng: np.random.Generator, model: Callable[[str], ShapeModel]
) -> NDArray[np.float32]:
    contours = np.empty((len(genders), layout.POINTS, 2), dtype=np.float32)
    for gender in np.unique(genders):
        contours[genders == gender] = model(GENDERS[gender]).sample(np.sum(genders == gender), rng)
    return contours


class World:
    """Women and men are evenly mixed: at a half each, women have the even numbers."""

    coordinates = staticmethod(coordinates)

    def __init__(self, members: int = 2000, seed: int = 0, *, women_share: float = 0.5) -> None:
        self.seed = seed
        self.genders = np.diff((np.arange(members + 1) * (1 - women_share)).astype(int))
        kind = np.random.default_rng([seed, _SEEKING]).choice(3, members, p=[SEEK_OTHER, SEEK_OWN, SEEK_BOTH])
        self.seeks = np.zeros((members, len(GENDERS)), dtype=bool)
        self.seeks[np.arange(members), 1 - self.genders] = kind != 1
        self.seeks[np.arange(members), self.genders] = kind != 0
        self.contours = draw_faces(self.genders, np.random.default_rng([seed, _FACES]), shipped)
        self.faces = at_rest(self.contours)
        self.families = family_of(self.faces, self.genders)
        self.z = coordinates(self.faces, self.genders)
        self.shown_z = coordinates(veil_of(self.families), self.genders)
        crowd = _crowd(seed)
        tastes = [_taste(crowd, seed, member) for member in range(members)]
        self.bias = np.array([taste.bias for taste in tastes])
        self.weights = np.array([taste.weights for taste in tastes]).reshape(members, COMPONENTS)

    def __len__(self) -> int:
        return len(self.genders)

    def true_ratings(self, viewers: NDArray | slice, z: NDArray) -> NDArray:
        """(viewers, faces). z is (faces, COMPONENTS), or holds each viewer's own faces along a first axis."""
        shape = (
            (z @ self.weights[viewers][:, :, None])[..., 0] if z.ndim == 3 else self.weights[viewers] @ z.T
        )
        return MEAN_RATING + self.bias[viewers][:, None] + shape
