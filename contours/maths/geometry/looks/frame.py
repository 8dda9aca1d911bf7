"""The standard head, on which every look is drawn once, and how it is bent to fit a real one.

On the standard head the origin lies between the eyes, y points down, and the unit is a hundredth of the
portrait's. The crown is at y = -180, the hairline at -122, the brows at -40, the base of the nose at 74,
the mouth at 110 and the chin at 198. The temples are at x = ±116, and the page ends at ±220, -260 and 290.
"""

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout, morphometrics, portrait
from contours.maths.geometry.looks import ink
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.sketch import curve, mirror, whole
from contours.maths.geometry.pen import Mark

ORIGIN = complex(ink.WIDTH / 2, 2.6)  # of the standard head, on the page
SHIFT = ORIGIN - complex(portrait.WIDTH / 2, 1.38)  # from the face's own frame to the page

_OUTLINE = curve("37,-120 83,-94 109,-49 116,7 114,55 104,105 87,148 60,176 34,192 0,198")
_FEATURES = {
    "left_brow_top": 58 - 42j,
    "right_brow_top": -58 - 42j,
    "nose_base": 74j,
    "left_nose_wing": 32 + 63j,
    "right_nose_wing": -32 + 63j,
    "upper_lip_top": 98j,
    "left_mouth_corner": 48 + 110j,
    "right_mouth_corner": -48 + 110j,
    "lower_lip_bottom": 132j,
}
# A contour stops at the face. These pins stand for the skull and the shoulders, and keep them on the page.
_SKULL = whole("0,-250 130,-210 200,-70")
_SHOULDERS = whole("0,290 100,290 210,290")
_PINS = np.concatenate([_OUTLINE, mirror(_OUTLINE[-2::-1]), list(_FEATURES.values()), _SKULL, _SHOULDERS])


class Head:
    """One face's place on the page."""

    def __init__(self, points: NDArray, outline: NDArray) -> None:
        """From a contour and the line that is drawn round it, both on the page."""
        self.points, self.outline = points, outline
        breadth = (outline[2:5] - outline[-5:-2]).real.sum() / (2 * _OUTLINE[2:5].real.sum())
        # Skulls differ less than faces do.
        breadth = 0.7 * breadth + 0.3 / 100
        drop = (outline[0] + outline[-1]).imag / 2 - _OUTLINE[0].imag / 100
        skull = ORIGIN.real + breadth * _SKULL.real + 1j * (drop + _SKULL.imag / 100)
        features = points[[layout.LANDMARKS[name] for name in _FEATURES]]
        shoulders = ORIGIN + min(breadth, 1 / 100) * _SHOULDERS.real + 1j * _SHOULDERS.imag / 100
        self._pins = np.concatenate([outline, features, skull, shoulders])

    def fit(self, coats: list[Coat]) -> list[Coat]:
        """Coats drawn on the standard head, bent to this one by the thin-plate spline between the two."""
        if not coats:
            return []
        knots = np.concatenate([mark.knots for coat in coats for mark in coat.marks])
        bent = morphometrics.thin_plate_spline(xy(_PINS / 100), xy(self._pins), xy(knots / 100))
        rest, fitted = bent.dot([1, 1j]), []
        for coat in coats:
            marks = []
            for mark in coat.marks:
                marks.append(Mark(rest[: len(mark.knots)], mark.sides))
                rest = rest[len(mark.knots) :]
            fitted.append(coat._replace(marks=marks))
        return fitted


def xy(z: NDArray) -> NDArray:
    return np.stack([z.real, z.imag], axis=-1)
