"""The complete portrait: a face, its body and its look, laid down from back to front.

One look gives the same paths with the same commands on every face, so a page can morph one portrait into
another by interpolating the numbers in `d`.
"""

import numpy as np
from numpy.typing import ArrayLike

from contours.maths.geometry import portrait
from contours.maths.geometry.looks import body, frame, glasses, ink
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.look import EVERY_HAIR, FACIAL_HAIR, GLASSES, NO_LOOK, Look
from contours.maths.geometry.pen import Mark, figure, stroke

_JAW_WIDTHS = (15, 20, 24, 27, 29, 30, 28, 24, 20, 19, 18, 16, 14)


def svg(points: ArrayLike, look: Look = NO_LOOK) -> str:
    """For a page. It is hidden from screen readers, so label what holds it."""
    return ink.svg(coats(points, look), 'aria-hidden="true"')


def standalone_svg(points: ArrayLike, look: Look = NO_LOOK) -> str:
    """For a file."""
    return ink.svg(coats(points, look), 'xmlns="http://www.w3.org/2000/svg"')


def png(points: ArrayLike, look: Look = NO_LOOK, size: int = 1024) -> bytes:
    """The same, `size` pixels high."""
    return ink.png(coats(points, look), size)


def coats(points: ArrayLike, look: Look) -> list[Coat]:
    face = {
        layer: [Mark(mark.knots + frame.SHIFT, mark.sides) for mark in marks]
        for layer, marks in portrait.draw(points).items()
        if layer.page != "dark"
    }
    # The face comes with a line round it and a short neck with a shadow. The line's course is kept.
    there, back = np.split(face.pop(portrait.FACE)[0].knots, 2)
    del face[portrait.SHADE][0]
    head = frame.Head(portrait.framed(points) + frame.SHIFT, (there + back[::-1]) / 2)

    hair = EVERY_HAIR[look.hair]()
    behind = [*hair.behind, *([] if hair.hides_neck else body.NECK), *([] if hair.hides_ears else body.EARS)]
    return [
        *head.fit([*behind, body.FOREHEAD] if hair.behind else behind),
        Coat([figure(head.outline)], 0),
        Coat([stroke(head.outline[3:-3], _JAW_WIDTHS)], edged=True),
        *(head.fit(FACIAL_HAIR[look.facial_hair].drawn()) if look.facial_hair else []),
        *(Coat(marks, opacity=layer.tone, edged=layer.edged) for layer, marks in face.items()),
        *(glasses.draw(GLASSES[look.glasses].drawn, head) if look.glasses else []),
        *head.fit(hair.front),
    ]
