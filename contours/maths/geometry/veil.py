"""The veil: the mean face of the family that a member's face at rest belongs to.

This is the k-Same idea of Newton, Sweeney and Malin (2005), with families that are fixed in advance. All
that a veil takes from a face is the number of its family, so among N faces of a gender nobody can expect
to name more than FAMILIES / N of the veils, however many they see. See docs/veil.md.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contours.maths.geometry import layout, measures

FILE = files(__package__) / "shapes" / "families.npz"
FAMILIES = 30  # of each gender


@dataclass(frozen=True, eq=False)
class Families:
    """Matches store a family's number, which is FAMILIES times its gender's code plus its place here."""

    faces: NDArray  # (genders, FAMILIES, POINTS, 2)
    handicaps: NDArray  # (genders, FAMILIES): added to a face's squared distance, so that sizes come out even
    trait_weights: NDArray  # (genders, traits)


def family_of(faces: ArrayLike, genders: ArrayLike) -> NDArray[np.int16]:
    """The family of each face at rest (n, POINTS, 2). A gender's code is its place in GENDERS."""
    points = np.asarray(faces)
    if points.shape[1:] != (layout.POINTS, 2) or not np.isfinite(points).all():
        raise ValueError(f"only contours of {layout.POINTS} finite points can be veiled")
    codes, known = np.broadcast_to(genders, len(points)), shipped_families()
    families = np.empty(len(points), dtype=np.int16)
    for gender in np.unique(codes):
        own, weights = codes == gender, known.trait_weights[gender]
        places, centres = (placed(each, weights) for each in (points[own], known.faces[gender]))
        families[own] = gender * FAMILIES + nearest(places, centres, known.handicaps[gender])
    return families


def veil_of(families: ArrayLike) -> NDArray[np.float32]:
    """The mean face of each family, at rest."""
    return shipped_families().faces.reshape(-1, layout.POINTS, 2).take(np.asarray(families), axis=0)


def placed(faces: NDArray, trait_weights: NDArray) -> NDArray:
    """Where faces lie when they are compared. By points alone, the outline would outweigh lips and eyes."""
    return np.hstack([faces.reshape(len(faces), -1), measures.traits(faces) * trait_weights], dtype=float)


def nearest(places: NDArray, centres: NDArray, handicaps: NDArray) -> NDArray:
    return ((centres**2).sum(axis=1) + handicaps - 2 * places @ centres.T).argmin(axis=1)


@cache
def shipped_families() -> Families:
    with FILE.open("rb") as file, np.load(file) as stored:
        return Families(**stored)
