"""Smooth, tapered marks through points. A point is a complex number, x + iy."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Mark(NamedTuple):
    """A closed figure. Its sides are smooth, and meet in corners."""

    knots: NDArray  # (..., sum(sides)): each side's points in turn, with both of its ends
    sides: tuple[int, ...]


def figure(*sides: NDArray) -> Mark:
    return Mark(np.concatenate(sides, axis=-1), tuple([side.shape[-1] for side in sides]))


def along(points: NDArray, count: int, start: float = 0, stop: float | None = None) -> NDArray:
    """`count` points on the spline through points (..., n), from one fractional index to another."""
    return points.dot(_sampler(points.shape[-1], count, start, stop))


def stroke(points: NDArray, widths: ArrayLike, lean: float = 0.0) -> Mark:
    """A pen's stroke through points (..., n), as wide at each as `widths` says, in thousandths.

    A `lean` of 1 puts all of the ink to the left of its way, and -1 to the right.
    """
    count = points.shape[-1]
    way = points.dot(_slopes(count))
    there_and_back, offsets = _edges(count, lean)
    across = way * widths / (abs(way) + 1e-9)
    return Mark(points.dot(there_and_back) + across.dot(offsets), (count, count))


@cache
def controls(count: int) -> NDArray:
    """The map from a side's knots to as many control points, of the quadratic B-spline nearest to it.

    Such a spline is the shortest curve that SVG can write: one pair of numbers for each knot.
    """
    if count == 2:
        return np.eye(2)
    basis = b_spline(count, 8 * count)
    fit = np.eye(count)
    rest = _sampler(count, 8 * count, 0, None).real - fit[:, [0, -1]] @ basis[[0, -1]]
    fit[:, 1:-1] = rest @ np.linalg.pinv(basis[1:-1])
    return fit


@cache
def b_spline(count: int, samples: int) -> NDArray:
    """The map from control points to points on their curve, which passes midway between each two."""
    points = np.eye(count)
    if count == 2:
        return points
    joints = np.column_stack([points[:, 0], (points[:, 1:-2] + points[:, 2:-1]) / 2, points[:, -1]])
    piece, t = _pieces(np.linspace(0, count - 2, samples), count - 2)
    return (
        (1 - t) ** 2 * joints[:, piece] + 2 * t * (1 - t) * points[:, piece + 1] + t**2 * joints[:, piece + 1]
    )


@cache
def _edges(count: int, lean: float) -> tuple[NDArray, NDArray]:
    there, back = np.eye(count, dtype=complex), np.eye(count)[::-1]
    return np.hstack([there, back]), -0.0005j * np.hstack([(lean + 1) * there, (lean - 1) * back])


@cache
def _slopes(count: int) -> NDArray:
    """The map from three or more knots to the slopes of their cubic spline, which ends in parabolas."""
    system = 4 * np.eye(count) + np.eye(count, k=1) + np.eye(count, k=-1)
    system[0, 0] = system[-1, -1] = 1
    steps = 3 * (np.eye(count, k=1) - np.eye(count, k=-1))
    steps[0, :2] = steps[-1, -2:] = -2, 2
    return np.linalg.solve(system, steps).T.astype(complex)


@cache
def _sampler(knots: int, count: int, start: float, stop: float | None) -> NDArray:
    piece, t = _pieces(np.linspace(start, knots - 1 if stop is None else stop, count), knots - 1)
    points, slopes, rest = np.eye(knots), _slopes(knots), 1 - t
    first = (1 + 2 * t) * points[:, piece] + t * slopes[:, piece]
    second = (1 + 2 * rest) * points[:, piece + 1] - rest * slopes[:, piece + 1]
    return rest**2 * first + t**2 * second


def _pieces(places: NDArray, count: int) -> tuple[NDArray, NDArray]:
    piece = np.floor(places).clip(0, count - 1).astype(int)
    return piece, places - piece
