"""Where the refinement looks for edges, and what it sees there.

A probe is a short line across an outline. A window of pixels slides along it, a pixel at a time.
Points and directions are complex numbers in a portrait's pixels.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout


class Probe(NamedTuple):
    edge: str  # probes on edges that look alike share a classifier
    point: int
    start: int  # the outline runs from this point...
    end: int  # ...to this one
    turn: complex  # the probe's direction relative to that: across it, or along it at a corner


_ALONG, _ACROSS = 1, -1j


def _between(edge: str, ring: slice, place: int, start: int, end: int, turn: complex) -> Probe:
    return Probe(edge, ring.start + place, ring.start + start, ring.start + end, turn)


def _across(edge: str, ring: slice, *places: int) -> list[Probe]:
    return [_between(edge, ring, i, (i - 1) % (ring.stop - ring.start), i + 1, _ACROSS) for i in places]


_BROW, _EYE = layout.LEFT_BROW, layout.LEFT_EYE
# Stretches of outline on the left, which hair or glasses tend to hide as a whole.
_STRETCHES = {
    "brow": [
        _between("brow_head", _BROW, 0, 2, 1, _ALONG),
        _between("brow_head_top", _BROW, 1, 1, 2, _ACROSS),
        *_across("brow_top", _BROW, 2, 3),
        *_across("brow_tail_top", _BROW, 4, 5),
        _between("brow_tail", _BROW, 6, 4, 6, _ALONG),
        *_across("brow_tail_bottom", _BROW, 7, 8),
        *_across("brow_bottom", _BROW, 9, 10),
        _between("brow_head_bottom", _BROW, 11, 10, 11, _ACROSS),
    ],
    "eye": [
        *_across("upper_lid", _EYE, 2, 4, 6),
        *_across("lower_lid", _EYE, 10, 12, 14),
        *_across("lid_crease", layout.LEFT_LID, 1, 2, 3),
    ],
    "nose": [
        *_across("nose_wing", layout.NOSE, 6, 7),
        *_across("nose_sill", layout.NOSE, 8, 9),
        *_across("nose_base", layout.NOSE, 10, 11),
        *_across("nostril", layout.LEFT_NOSTRIL, 1, 2),
    ],
    "mouth": [
        *_across("upper_lip", layout.MOUTH, 0, 1, 2, 3),
        _between("mouth_corner", layout.MOUTH, 5, 15, 5, _ALONG),
        *_across("lower_lip", layout.MOUTH, 7, 8, 9, 10),
    ],
    "cheek": _across("cheek", layout.FACE, 8, 9, 10),
    "jaw": _across("jaw", layout.FACE, 11, 12, 13, 14),
    "chin": _across("chin", layout.FACE, 15, 16, 17, 18),
}
_LEFT = [probe for stretch in _STRETCHES.values() for probe in stretch]
EDGES = tuple(dict.fromkeys(probe.edge for probe in _LEFT))

# The right side's probes follow the left's, and see its mirror image.
EDGE = np.tile([EDGES.index(probe.edge) for probe in _LEFT], 2)
STRETCH = np.repeat(np.arange(2 * len(_STRETCHES)), 2 * [len(stretch) for stretch in _STRETCHES.values()])
POINT, _START, _END = (
    np.r_[left, layout.MIRROR[left]] for left in np.transpose([(p.point, p.start, p.end) for p in _LEFT])
)
_TURN = np.r_[[probe.turn for probe in _LEFT], [np.conj(probe.turn) for probe in _LEFT]]
_SIDEWAYS = np.repeat([1j, -1j], len(_LEFT))

OFFSETS = np.arange(-12, 13)  # where along the probe the window stops
_TAPS = np.array([-12, -9, -6, -4, -2, -1, 0, 1, 2, 4, 6, 9, 12])  # a window's rows, along the probe
_LANES = np.array([-8, -4, 0, 4, 8])  # and its columns
_STRIP = np.arange(OFFSETS[0] + _TAPS[0], OFFSETS[-1] + _TAPS[-1] + 1)
_ROWS = OFFSETS[:, None] + _TAPS - _STRIP[0]


def directions(points: NDArray) -> NDArray[np.complex128]:
    """Which way each probe points on a contour: outwards, at unit length."""
    return np.exp(1j * np.angle((points[_END] - points[_START]) * _TURN))


def windows(grey: NDArray[np.uint8], points: NDArray) -> NDArray[np.float32]:
    """What each probe sees at each offset: (probes, OFFSETS, features)."""
    # Differences of logarithms are contrasts, which are alike on dark and pale skin and in any light.
    sharp = cv2.LUT(grey, np.log(np.arange(256, dtype=np.float32) + 12))
    soft = cv2.GaussianBlur(sharp, (5, 5), 0.9)
    grain = cv2.blur(cv2.absdiff(sharp, soft), (3, 3))  # tells hair from shadow

    grid = _STRIP[:, None] + _SIDEWAYS[:, None, None] * _LANES
    at = points[POINT, None, None] + directions(points)[:, None, None] * grid - (0.5 + 0.5j)
    xy = at.astype(np.complex64).view(np.float32).reshape(len(POINT), -1, 2)
    tone, texture = (
        cv2.remap(image, xy, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(at.shape)  # type: ignore[call-overload]
        for image in (soft, grain)
    )

    tone = tone.take(_ROWS, axis=1).reshape(len(POINT), len(OFFSETS), -1)
    tone -= tone.mean(axis=2, keepdims=True)
    contrast = np.sqrt(np.einsum("pof,pof->po", tone, tone) / tone.shape[2])[..., None] + 0.04
    texture = np.log(texture[..., 1:-1].mean(axis=2) + 0.004).take(_ROWS, axis=1)
    texture -= texture.mean(axis=2, keepdims=True)
    return np.concatenate([tone / contrast, 2 * texture, np.log(contrast) + 1.5], axis=2)
