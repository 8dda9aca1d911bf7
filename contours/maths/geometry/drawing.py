"""The complete portrait: a face, its body and its look, laid down from back to front.

One look gives the same paths with the same commands on every face, so a page can morph one portrait into
another by interpolating the numbers in `d`.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from contours.maths.geometry import layout, morphometrics, portrait
from contours.maths.geometry.looks import body, frame, glasses, ink
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.look import EVERY_HAIR, FACIAL_HAIR, GLASSES, NO_LOOK, Look
from contours.maths.geometry.pen import Mark, figure, stroke

GRID_COLUMNS, GRID_ROWS = 11, 13

_INLINE = 'aria-hidden="true"'
_JAW_WIDTHS = (15, 20, 24, 27, 29, 30, 28, 24, 20, 19, 18, 16, 14)
# Lips that part would tear the grid, so it follows the outlines, and only every other point.
_GRID_PINS = np.concatenate([np.arange(layout.POINTS)[part][::2] for part in layout.OUTLINES.values()])


def svg(points: ArrayLike, look: Look = NO_LOOK) -> str:
    """For a page. It is hidden from screen readers, so label what holds it."""
    return _remembered_svg(layout.pack(points), look)


@lru_cache(maxsize=2048)  # about 20 MB when full
def _remembered_svg(packed: bytes, look: Look) -> str:
    return ink.svg(coats(layout.unpack(packed), look), _INLINE)


def standalone_svg(points: ArrayLike, look: Look = NO_LOOK) -> str:
    """For a file."""
    return ink.svg(coats(points, look), 'xmlns="http://www.w3.org/2000/svg"')


def grid_svg(source: ArrayLike, target: ArrayLike, look: Look = NO_LOOK) -> str:
    """`target`, under a square grid on `source` bent by the thin-plate spline between them."""
    return _remembered_grid(layout.pack(source), layout.pack(target), look)


@lru_cache(maxsize=256)
def _remembered_grid(packed_source: bytes, packed_target: bytes, look: Look) -> str:
    source, target = layout.unpack(packed_source), layout.unpack(packed_target)
    x, y = np.meshgrid(
        np.linspace(0.03, 0.97, GRID_COLUMNS) * portrait.WIDTH,
        np.linspace(0, 0.9, GRID_ROWS) * portrait.HEIGHT,
    )
    start, end = (frame.xy(portrait.framed(face)[_GRID_PINS]) for face in (source, target))
    nodes = morphometrics.thin_plate_spline(start, end, np.stack([x, y], axis=-1)).dot([1, 1j]) + frame.SHIFT
    grid = Coat([figure(line) for line in (*nodes, *nodes.T)], opacity=0.25, nib=0.006, name="grid")
    return ink.svg([*coats(target, look), grid], _INLINE)


def png(points: ArrayLike, look: Look = NO_LOOK, size: int = 1024) -> bytes:
    """The portrait, `size` pixels high."""
    return ink.png(coats(points, look), size)


def coats(points: ArrayLike, look: Look) -> list[Coat]:
    face = {
        layer: [Mark(mark.knots + frame.SHIFT, mark.sides) for mark in marks]
        for layer, marks in portrait.draw(points).items()
    }
    placed = portrait.framed(points)
    head = frame.Head(placed + frame.SHIFT, portrait.outline(placed) + frame.SHIFT)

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
