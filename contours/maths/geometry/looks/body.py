"""What every portrait has besides its face: a skull, ears, a neck and shoulders, and a place for hair."""

from typing import NamedTuple

from contours.maths.geometry import portrait
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.sketch import both, curve, line, lines, mirror, shape, whole

SHADE = portrait.SHADE.tone


class Hair(NamedTuple):
    """Hair or a covering, on the standard head."""

    front: list[Coat]
    behind: tuple[Coat, ...] = ()
    hides_ears: bool = False
    hides_neck: bool = False


SKULL = whole("0,-180 58,-168 102,-128 119,-68 116,7")

_NECK = curve("75,150 72,184 73,214 82,238")
_SHOULDER = curve("78,231 116,250 164,264 206,286")
_COLLAR = whole("0,270 48,262 81,235")
NECK = [
    Coat([shape(mirror(_SHOULDER)[::-1], mirror(_NECK)[::-1], _NECK, _SHOULDER)], 0),
    Coat([shape("-58,172 -5,212 74,222", "74,222 72,186 75,150")], SHADE),
    Coat(
        [
            *(line(side, 1.9, (0.8, 0.5)) for side in both(_NECK)),
            *(line(side, 2.1, (0.6, 0)) for side in both(_SHOULDER)),
            line(_COLLAR, 1.8, (0.3, 0.3)),
            line(whole("0,280 54,271 93,240"), 0.9),
        ],
        edged=True,
    ),
]

_EAR = "113,12 122,-3 133,-2 137,18 133,40 126,56 120,69 108,70"
EARS = [
    Coat([shape(side) for side in both(_EAR)], 0),
    Coat([line(side, 2.1, (0.3, 0.4)) for side in both(_EAR)], edged=True),
    Coat(lines(*both("118,15 125,4 131,13 127,36", "117,22 122,34 115,52"), width=1.8), 0.5),
]

# Bare paper, so that hair behind the head does not show above the contour, which ends at about the hairline.
FOREHEAD = Coat([shape(whole("0,-140 70,-122 108,-60 114,7"))], 0)
