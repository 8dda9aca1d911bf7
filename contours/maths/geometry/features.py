"""The 94 features of a contour (Zhou, Lu and Ding, "CaF Modeling").

Every function takes contours (..., POINTS, 2) at any position, size and angle.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contours.maths.geometry import layout

PARTS = {
    "brow": layout.LEFT_BROW,
    "eye": layout.LEFT_EYE,
    "nose": layout.NOSE,
    "mouth": layout.MOUTH,
    "face": layout.FACE,
}
ORDERS = {"brow": 5, "eye": 5, "nose": 12, "mouth": 9, "face": 9}
# Where r(t) starts, as a share of the way round from the outline's first point. A start on an axis of
# symmetry would make every b_n real, and put half of the phases on the wrap at ±π.
STARTS = {"brow": 0.0, "eye": 0.0, "nose": 0.53, "mouth": 0.24, "face": 0.045}
SAMPLES = 128

NON_OUTLINE_NAMES = (
    *(f"{part}_size" for part in ("brow", "eye", "nose", "mouth")),
    *(f"{part}_angle" for part in ("brow", "eye", "mouth", "face")),
    *(f"{part}_separation" for part in ("brow", "eye")),
    *(f"{part}_height" for part in ("brow", "eye", "nose", "mouth")),
)
NAMES = (
    *(
        f"{part}_{kind}_{n}"
        for part, order in ORDERS.items()
        for n in range(1, order + 1)
        for kind in ("magnitude", "phase")
    ),
    *NON_OUTLINE_NAMES,
)
# The columns of each part's outline features, and of the 14 others.
GROUPS = {
    part: slice(NAMES.index(f"{part}_magnitude_1"), NAMES.index(f"{part}_phase_{order}") + 1)
    for part, order in ORDERS.items()
} | {"non_outline": slice(len(NAMES) - len(NON_OUTLINE_NAMES), len(NAMES))}

Complex = NDArray[np.complex128]


def features(points: ArrayLike) -> NDArray[np.float64]:
    """The features (..., 94), in the order of NAMES."""

    def of_batch(contours: NDArray) -> NDArray:
        terms = np.hstack([fourier_terms(contours, part) for part in PARTS])
        outline = np.stack([abs(terms), abs(terms) * np.angle(terms)], axis=-1)
        return np.hstack([outline.reshape(-1, 2 * terms.shape[1]), non_outline_features(contours)])

    return _in_batches(of_batch, points)


def fourier_terms(points: ArrayLike, part: str, order: int | None = None) -> Complex:
    """One part's b_1 to b_order (..., order); by default as many as the paper keeps."""
    outline = np.asarray(points)[..., PARTS[part], :]
    return outline_terms(outline, ORDERS[part] if order is None else order, start=STARTS[part])


def outline_terms(outline: ArrayLike, order: int, *, start: float = 0.0) -> Complex:
    """b_n = a_n / |a_0|, where a_n are the Fourier coefficients of the distance to the centroid."""
    if not 1 <= order <= SAMPLES // 2:
        raise ValueError(f"the order must be from 1 to {SAMPLES // 2}")

    def of_batch(outlines: NDArray) -> Complex:
        even = _resample(_complex(outlines), start)
        a = np.fft.rfft(abs(even - even.mean(axis=1, keepdims=True)))
        return a[:, 1 : order + 1] / abs(a[:, :1])

    return _in_batches(of_batch, outline)


def non_outline_features(points: ArrayLike) -> NDArray[np.float64]:
    """The sizes, angles, separations and heights (..., 14), in the order of NON_OUTLINE_NAMES."""

    def of_batch(contours: NDArray) -> NDArray:
        z = _complex(layout.normalise(contours))
        area, centre, axis = {}, {}, {}
        for name, outline in layout.OUTLINES.items():
            area[name], centre[name], axis[name] = _moments(z[:, outline])
        unit = np.sqrt(area["face"])
        parts = ("left_brow", "left_eye", "nose", "mouth")
        return np.column_stack(
            [
                *(area[part] / area["face"] for part in parts),
                # Anticlockwise on the page: from the level, and for the face from the upright.
                *(-np.angle(axis[part]) / 2 for part in ("left_brow", "left_eye", "mouth")),
                -np.angle(-axis["face"]) / 2,
                *(abs(centre[f"left_{part}"] - centre[f"right_{part}"]) / unit for part in ("brow", "eye")),
                *((z[:, layout.LANDMARKS["chin"]] - centre[part]).imag / unit for part in parts),
            ]
        )

    return _in_batches(of_batch, points)


def _in_batches(function: Callable[[NDArray], NDArray], points: ArrayLike) -> NDArray:
    """Apply a function of (n, points, 2) over any leading axes, in batches that fit the CPU's cache."""
    array = np.asarray(points)
    flat = array.reshape(-1, *array.shape[-2:])
    result = np.concatenate([function(batch) for batch in np.array_split(flat, len(flat) // 512 + 1)])
    return result.reshape(*array.shape[:-2], result.shape[-1])


def _complex(xy: NDArray) -> Complex:
    return np.ascontiguousarray(xy, dtype=np.float64).view(np.complex128)[..., 0]


def _resample(rings: Complex, start: float) -> Complex:
    """SAMPLES points at even steps along each closed polygon."""
    if not len(rings):
        return np.empty((0, SAMPLES), dtype=complex)
    closed = np.hstack([rings, rings[:, :1]])
    along = abs(np.diff(closed, prepend=closed[:, :1])).cumsum(axis=1)
    # Laying the polygons end to end lets one call interpolate them all.
    lanes = 2.0 * np.arange(len(rings))[:, None]
    steps = (start + np.arange(SAMPLES) / SAMPLES) % 1
    return np.interp(lanes + steps, (lanes + along / along[:, -1:]).ravel(), closed.ravel())


def _moments(rings: Complex) -> tuple[NDArray, Complex, Complex]:
    """Each polygon's area, its centroid, and the mean of (z - centroid)² over it, by Green's theorem.

    The last has twice the angle of the principal axis.
    """
    a, b = rings, np.roll(rings, -1, axis=1)
    triangles = (a.conj() * b).imag / 2
    area = triangles.sum(axis=1)
    centroid = (triangles * (a + b)).sum(axis=1) / (3 * area)
    square = (triangles * (a * a + a * b + b * b)).sum(axis=1) / (6 * area)
    return abs(area), centroid, square - centroid**2
