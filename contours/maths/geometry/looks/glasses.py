"""Glasses. They are rigid, so they are placed and sized by the eyes rather than bent to the head."""

from typing import NamedTuple

import numpy as np

from contours.maths.geometry import layout
from contours.maths.geometry.looks.frame import Head
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.sketch import curve
from contours.maths.geometry.pen import Mark, stroke


class Frames(NamedTuple):
    """One rim, round the centre of an eye that is 54 from the midline."""

    rim: str  # from the bridge over the top, and back underneath
    widths: tuple[int, ...]  # at each of its points, in thousandths of the portrait's unit
    hinge: int  # the point that the arm starts from


ROUND = Frames("-41,-2 -27,-27 3,-37 33,-26 46,2 36,33 4,47 -29,33 -41,-2", (24,) * 9, 4)
SQUARE = Frames(
    "-42,-4 -36,-18 -14,-22 20,-22 43,-18 48,-2 45,22 35,37 4,41 -26,37 -38,22 -42,-4",
    (40, 46, 48, 48, 54, 46, 34, 32, 32, 32, 34, 40),
    5,
)
CAT_EYE = Frames(
    "-41,2 -29,-15 0,-21 32,-22 52,-24 52,-4 40,25 12,39 -20,35 -37,21 -41,2",
    (30, 36, 42, 56, 84, 50, 26, 22, 22, 24, 30),
    5,
)


def draw(frames: Frames, head: Head) -> list[Coat]:
    left, right = head.points[layout.LEFT_EYE].mean(), head.points[layout.RIGHT_EYE].mean()
    middle, scale = (left + right) / 2, (left - right) / 108
    rim = curve(frames.rim) + 54
    marks: list[Mark] = []
    for side, temple in ((rim, head.outline[3]), (-rim.conj(), head.outline[-4])):
        placed = middle + scale * side
        hinge = placed[frames.hinge] - 0.04j
        ear = complex(temple.real + 0.03 * np.sign(side[0].real), hinge.imag - 0.03)
        marks += stroke(placed, frames.widths), stroke(np.linspace(hinge, ear, 3), frames.widths[0])
    bridge = rim[0].real * np.array([-1, 0, 1]) + 1j * (rim[0].imag + np.array([-2, -8, -2]))
    marks.append(stroke(middle + scale * bridge, frames.widths[0]))
    return [Coat(marks, edged=True)]
