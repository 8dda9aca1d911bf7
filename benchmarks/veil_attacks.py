"""Attackers who have the code, the viewer's taste and the exact contour of every face in a gallery.

Each function gives the expected number of the gallery's veils that its attacker names.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist


def from_bands(*bands: NDArray) -> int:
    """Handed the bands (faces, readings) that veils are drawn from, which no attacker can do better than.

    All faces in the same bands have the same likelihood and the rest have none, so one guess in each
    group is right. Several arrays stand for several veils of each face.
    """
    return len(np.unique(np.hstack(bands), axis=0))


def from_noisy_readings(readings: NDArray, released: NDArray) -> int:
    """The exact likelihood, for readings that were released with equal normal noise."""
    return _nearest(released, readings)


def by_rehearsal(veil_gallery: Callable[[], NDArray], rehearsals: int = 24) -> float:
    """Sees only the veils' points, and assumes nothing about how they were made.

    It veils the gallery many times over to learn where each face's veils fall and how they scatter, then
    names as many fresh veils by the normal likelihood. A leak through any coordinate would show here.
    """
    veils = np.array([veil_gallery() for _ in range(2 * rehearsals)], dtype=float)
    fresh, rehearsed = np.split(veils.reshape(*veils.shape[:2], -1), 2)
    centres = rehearsed.mean(axis=0)
    scatter = (rehearsed - centres).reshape(-1, centres.shape[1])
    variances, axes = np.linalg.eigh(scatter.T @ scatter / len(scatter))
    whiten = axes / np.sqrt(variances + 1e-5 * variances.max())
    return float(np.mean([_nearest(seen @ whiten, centres @ whiten) for seen in fresh]))


def _nearest(seen: NDArray, gallery: NDArray) -> int:
    return int((cdist(seen, gallery, "sqeuclidean").argmin(axis=1) == np.arange(len(seen))).sum())
