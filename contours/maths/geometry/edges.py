"""The upper and lower edges of lips, lids and brows, which on a real face never cross."""

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout


def _edges(ring: slice, start: int = 0) -> tuple[NDArray, NDArray]:
    """An outline's upper and lower edges, point over point, between its corner at `start` and the other."""
    points = np.roll(np.arange(layout.POINTS)[ring], -start)
    return points[1 : len(points) // 2], points[: len(points) // 2 : -1]


_OUTER_LIPS, _INNER_LIPS = _edges(layout.MOUTH, 15), _edges(layout.INNER_LIPS, 15)
# Each row is an upper edge, a lower one, the least gap between them, and the share of any shortfall that
# the upper one makes up.
_KEPT_APART = (
    (*_INNER_LIPS, 0.0, 0.5),
    (_OUTER_LIPS[0], _INNER_LIPS[0], 0.005, 1.0),
    (_INNER_LIPS[1], _OUTER_LIPS[1], 0.005, 0.0),
    *((*_edges(part), 0.005, 0.5) for part in (layout.LEFT_BROW, layout.RIGHT_BROW)),
    *((*_edges(part), 0.005, 0.5) for part in (layout.LEFT_EYE, layout.RIGHT_EYE)),
)


def uncrossed(contours: NDArray) -> NDArray:
    """Far out in a linear model, thin parts turn inside out. This parts their edges again."""
    points = contours.copy()
    y = points[..., 1]
    for upper, lower, gap, share in _KEPT_APART:
        shortfall = np.maximum(y[..., upper] + gap - y[..., lower], 0)
        y[..., upper] -= share * shortfall
        y[..., lower] += (1 - share) * shortfall
    return points


def shut(contours: NDArray) -> NDArray:
    """The inner edges of the lips meet halfway."""
    points = contours.copy()
    upper, lower = _INNER_LIPS
    points[..., upper, :] = points[..., lower, :] = (points[..., upper, :] + points[..., lower, :]) / 2
    return points


def opening(shapes: NDArray) -> NDArray:
    """The gap between the lips, on the midline."""
    top, bottom = layout.LANDMARKS["upper_lip_bottom"], layout.LANDMARKS["lower_lip_top"]
    return shapes[..., bottom, 1] - shapes[..., top, 1]
