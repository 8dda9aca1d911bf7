"""The illustrator: which marks of the pen make a contour into a face.

Light falls from the top left of the page. The unit is about the distance between the eyes. The few
liberties taken here are the same for every face, so that what differs between two drawings is real.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contours.maths.geometry import layout, measures
from contours.maths.geometry.pen import Mark, along, figure, stroke

WIDTH, HEIGHT = 3.2, 4.0
FACE_WIDTH, FACE_HEIGHT, FACE_CENTRE = 2.7, 3.2, complex(WIDTH / 2, 1.74)


class Layer(NamedTuple):
    """Marks that share a tone."""

    name: str
    tone: float = 1.0
    edged: bool = False  # a line, with a hairline round it, rather than a wash


LAYERS = (
    SHADE := Layer("shade", 0.11),
    TINT := Layer("tint", 0.24),
    CREASES := Layer("creases", 0.5),
    IRISES := Layer("irises", 0.66),
    DARKS := Layer("darks"),
    BROWS := Layer("brows", 0.62, edged=True),
    FEATURES := Layer("features", edged=True),
)

Marks = Iterator[tuple[Layer, Mark]]


def draw(points: ArrayLike) -> dict[Layer, list[Mark]]:
    z = framed(points)
    # What comes in pairs is drawn as two left halves, and the second is turned back at the end.
    halves = np.array([z, -z[layout.MIRROR].conj()])
    marks: dict[Layer, list[Mark]] = {layer: [] for layer in LAYERS}
    for part in (_brows(halves), _eyes(halves), _nose(z, halves), _mouth(z), _dimples(z, halves)):
        for layer, mark in part:
            if mark.knots.ndim == 1:
                marks[layer].append(mark)
            else:
                left, right = mark.knots[0], -mark.knots[1, ::-1].conj()
                marks[layer] += Mark(left, mark.sides), Mark(right, mark.sides[::-1])
    return marks


def framed(points: ArrayLike) -> NDArray:
    """A contour as complex numbers, with the face in its place on the page."""
    xy = np.asarray(points, dtype=float)
    if xy.shape != (layout.POINTS, 2) or not np.isfinite(xy).all():
        raise ValueError(f"a contour is {layout.POINTS} finite points in the plane")
    z = xy.dot([1, 1j])
    # Much of a traced face's asymmetry is the photo's: what is left of a turn, or a lopsided light.
    z = 0.7 * z - 0.3 * z[layout.MIRROR].conj()
    face = z[layout.FACE]
    low, high = complex(face.real.min(), face.imag.min()), complex(face.real.max(), face.imag.max())
    size = max((high - low).real / FACE_WIDTH, (high - low).imag / FACE_HEIGHT)
    if not size:
        raise ValueError("a contour with no extent cannot be drawn")
    return (z - (low + high) / 2) / size + FACE_CENTRE


_FROM_CHIN = abs(np.arange(layout.POINTS)[layout.FACE] - layout.LANDMARKS["chin"])
# With no shading to turn its sides away from the viewer, a face looks wider than it is.
_SLIMMING = 0.035 + 0.02 * np.exp(-(((_FROM_CHIN - 4) / 5) ** 2))
_CHIN = 0.025j * np.exp(-((_FROM_CHIN / 3.5) ** 2))
# A confident line has no ripples: this keeps the outline's first five or six harmonics.
_SMOOTHING = 1 / (1 + (np.fft.fftfreq(len(_FROM_CHIN), 1 / len(_FROM_CHIN)) / 5.8) ** 8)


def outline(z: NDArray) -> NDArray:
    """The course of the line round a framed face, from one side of the forehead to the other."""
    face = np.fft.ifft(np.fft.fft(z[layout.FACE]) * _SMOOTHING)
    return along(face - (face.real - WIDTH / 2) * _SLIMMING + _CHIN, 19, 1.1, 34.9)


# Where along the brow each tuft starts and ends, and its share of the brow's thickness.
_TUFTS = ((-0.05, 0.4, 0.13), (0.1, 1, 0.2), (0.35, 1.8, 0.27), (0.8, 2.7, 0.36), (1.4, 4, 0.56))
_TUFT_PLACES = np.hstack([along(np.eye(5), 3, start, stop) for start, stop, _ in _TUFTS])
_TUFT_RISES = _TUFT_PLACES * np.tile([-0.9, 0.1, 0.9], len(_TUFTS))
_TUFT_WIDTHS = np.array([(0, share, 0) for *_, share in _TUFTS])


def _brows(halves: NDArray) -> Marks:
    brow = halves[:, layout.LEFT_BROW]
    top, bottom = along(brow[:, :7], 5, 1.2, 5.6), along(brow[:, [0, 11, 10, 9, 8, 7, 6]], 5, 0.8, 5.6)
    # The outline goes round the last stray hairs; ink out to there would scowl.
    middle = (top + bottom) / 2 - (0.036j, 0.018j, 0.004j, 0.002j, 0.012j)
    half = (top - bottom) * (0.36, 0.39, 0.38, 0.3, 0)
    top, bottom = middle + half, middle - half
    yield CREASES, figure(top, bottom[:, ::-1], middle[:, :1] + half[:, :1] * (-1, -0.25 - 0.5j, 1))
    tufts = (middle.dot(_TUFT_PLACES) + half.dot(_TUFT_RISES)).reshape(2, -1, 3)
    knots, sides = stroke(tufts, 1000 * abs(half[:, 1]).sum() * _TUFT_WIDTHS)
    for tuft in knots.swapaxes(0, 1):
        yield BROWS, Mark(tuft, sides)


_FLICK = np.array([0, 0, 0, 0.006, 0.04 - 0.008j])


def _eyes(halves: NDArray) -> Marks:
    eye = halves[:, layout.LEFT_EYE]
    centre = eye.sum(axis=1, keepdims=True) / eye.shape[1]
    # A line of lashes closes an eye up, so it is drawn a little large.
    eye = centre + 1.1 * (eye - centre).real + 1.17j * (eye - centre).imag
    upper, lower = eye[:, :9], eye[:, [0, 15, 14, 13, 12, 11, 10, 9, 8]]
    lashes = along(upper, 5) + _FLICK
    yield FEATURES, stroke(lashes, (3, 20, 31, 37, 0), lean=0.5)
    yield CREASES, stroke(along(lower, 5) + _FLICK / 2, (7, 5, 9, 16, 6), lean=-0.6)
    crease = along(halves[:, layout.LEFT_LID], 4, 0.2, 3.9) - 0.012j
    yield CREASES, stroke(crease, (0, 12, 13, 0))
    lid = lashes.copy()
    lid[:, 1:4] = along(crease, 3, 0.55, 2.4)
    yield SHADE, figure(lid, lashes[:, ::-1])

    # Both irises look at the viewer and catch the light on the same side. White all round one would
    # stare, so whatever was traced, it is large enough and high enough to meet the upper lid.
    ends = halves[:, layout.LEFT_IRIS]
    radius = max(0.29 * abs(ends[:, 1] - ends[:, 0]).sum(), 0.11 * abs(upper[:, 8] - upper[:, 0]).sum())
    for side, way in enumerate((1, -1)):
        level = min((ends[side, 0] + ends[side, 1]).imag / 2, upper[side, 4].imag + 0.8 * radius)
        knots = complex(way * (centre[side, 0].real - 0.004), level) + radius * _EYEBALL
        top, bottom = (np.interp(way * knots.real, lid[side].real, lid[side].imag) for lid in (upper, lower))
        knots.imag = np.minimum(np.maximum(knots.imag, top - 0.012), bottom + 0.003)
        for layer, mark in _EYEBALL_MARKS:
            yield layer, Mark(knots[: len(mark.knots)], mark.sides)
            knots = knots[len(mark.knots) :]


def _eyeball() -> Marks:
    """An iris of radius 1. The paper has to show through for the glint, so the marks leave room for it."""
    rim = np.exp(1j * np.radians(np.linspace(-50, 230, 10)))
    pupil = 0.53 * np.exp(1j * np.radians(np.linspace(-114, 200, 7)))
    towards_light = np.exp(1j * np.radians(-137))
    outside, inside = (np.array([pupil[-1], reach * towards_light, pupil[0]]) for reach in (0.72, 0.26))
    cut = np.array([rim[0], pupil[0]])
    yield IRISES, figure(rim, np.array([rim[-1], -1j, rim[0]]), cut, outside[::-1], pupil[::-1])
    yield DARKS, figure(pupil, inside)


_EYEBALL_MARKS = list(_eyeball())
_EYEBALL = np.concatenate([mark.knots for _, mark in _EYEBALL_MARKS])


def _nose(z: NDArray, halves: NDArray) -> Marks:
    nose, nostril = halves[:, layout.NOSE], halves[:, layout.LEFT_NOSTRIL]
    yield FEATURES, stroke(along(nose[:, 4:10], 4, 1.3, 4.4) - 0.015, (0, 9, 14, 0))
    yield FEATURES, stroke(along(nostril, 3, 0.3, 3), (0, 24, 3), lean=-0.8)
    base = np.array([z[layout.RIGHT_NOSTRIL][0], nose[0, 11], nostril[0, 0]])
    yield CREASES, stroke(base, (0, 15, 0))
    # One line down the shaded side stands for the whole bridge.
    ridge, side = z[layout.BRIDGE], nose[0]
    brow = z[layout.LEFT_BROW][11]
    line = np.array(
        [
            brow - 0.02 + 0.06j,
            side[1] + 0.02 + 0.06j,
            (side[3] + ridge[1]) / 2,
            0.45 * side[5] + 0.55 * ridge[2],
        ]
    )
    yield TINT, stroke(line, (0, 16, 24, 0))


_SEAM_SHUT, _SEAM_PARTED = np.array([12, 17, 12, 21, 12, 17, 12]), np.array([8, 16, 11, 10, 11, 16, 8])


def _mouth(z: NDArray) -> Marks:
    lips = np.array([z[layout.MOUTH], z[layout.INNER_LIPS]])
    right, left = lips[0, 15].real, lips[0, 5].real
    # A mouth at rest turns down a little, which reads as glum once it is only a line.
    outer, inner = lips - 0.036j * ((2 * lips.real - left - right) / (left - right)) ** 2
    inner[5::10] = outer[5::10]
    above, below = np.concatenate([inner[15:], inner[:6]]), inner[15:4:-1]
    parted = _ramp((below[5] - above[5]).imag, 0.02, 0.07)
    # Lips that barely part are drawn shut: a sliver of teeth looks like a grimace.
    slack = (below - above) * (1 - parted) / 2
    above, below = above + slack, below - slack
    seam, low = along(above, 7), along(below, 5)
    yield TINT, figure(along(np.concatenate([outer[15:], outer[:1]]), 4), along(outer[:6], 4), seam[::-1])
    yield SHADE, figure(low, along(outer[5:16], 5))
    yield FEATURES, stroke(seam, _SEAM_SHUT + parted * (_SEAM_PARTED - _SEAM_SHUT))
    yield CREASES, stroke(along(outer[5:16], 3, 2.6, 7.4), (0, 20, 0))
    yield CREASES, stroke(low, (0, 14 * parted, 9 * parted, 14 * parted, 0), lean=-1)

    # Teeth are bare paper, set off by the dark at the corners of the mouth.
    top, bottom = along(above, 4, 1.1, 8.9), along(below, 4, 2.4, 7.6)
    edges = [
        np.array([bottom[end], (top[end] + bottom[end]) / 2 + bulge * parted, top[end]])
        for end, bulge in ((0, -0.02), (-1, 0.02))
    ]
    yield DARKS, figure(np.array([above[0], below[1], bottom[0]]), edges[0])
    yield DARKS, figure(np.array([above[-1], below[-2], bottom[-1]]), edges[1])


def _dimples(z: NDArray, halves: NDArray) -> Marks:
    depth = _ramp(float(measures.smile(z.view(float).reshape(-1, 2))), 0.4, 0.7)
    fold = along(halves[:, layout.LEFT_FOLD], 3, 1.8, 3.8)
    # Without a smile it shrinks to a point, since even a stroke of no width leaves a trace.
    fold = fold if depth else fold[:, [1, 1, 1]]
    yield TINT, stroke(fold, (0, 17 * depth, 0))


def _ramp(value: float, start: float, full: float) -> float:
    return min(max((value - start) / (full - start), 0), 1)
