"""Coats of ink on paper, and how they are written as SVG or PNG.

A picture is a list of coats, each laid over those before it. Its unit is the portrait's.
"""

import io
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from PIL.ImageColor import getrgb

from contours.maths.geometry import pen

WIDTH, HEIGHT = 4.4, 5.5
UNIT = 500  # steps of the view box to a unit: fine enough to round to whole numbers
VIEW_BOX = (round(UNIT * WIDTH), round(UNIT * HEIGHT))
INK, PAPER = "#2a2320", "#faf5ec"
HAIRLINE = 2  # in steps of the view box; a page may thicken it when the picture is small
OUTLINE = 8
MAX_PNG_SIZE = 2048

_GREYS = np.linspace(getrgb(PAPER), getrgb(INK), 256).round().astype(np.uint8)


class Coat(NamedTuple):
    marks: list[pen.Mark]
    tone: float = 1.0  # from paper, 0, to ink, 1
    opacity: float = 1.0
    edged: bool = False  # with a hairline round each mark
    outlined: bool = False  # with a line of full ink round each mark
    nib: float = 0.0  # if given, the marks are not filled but followed with a round nib of this width
    name: str = ""  # its class, by which a page may restyle it


def svg(coats: list[Coat], attributes: str) -> str:
    width, height = VIEW_BOX
    return (
        f'<svg {attributes} viewBox="0 0 {width} {height}" fill="{INK}" stroke-width="{HAIRLINE}"'
        ' stroke-linejoin="round" stroke-linecap="round">'
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>{"".join(map(_path, coats))}</svg>'
    )


def png(coats: list[Coat], size: int) -> bytes:
    if not 16 <= size <= MAX_PNG_SIZE:
        raise ValueError(f"the size must be from 16 to {MAX_PNG_SIZE} pixels")
    # Pillow fills without anti-aliasing, so draw large and reduce.
    fine = max(2, 3072 // size)
    scale = fine * size / HEIGHT
    picture = Image.new("L", (fine * round(size * WIDTH / HEIGHT), fine * size))
    for coat in chain.from_iterable(map(_steps, coats)):
        mask = Image.new("L", picture.size)
        canvas, cover = ImageDraw.Draw(mask), round(255 * coat.opacity)
        width = scale * (coat.nib or coat.edged * HAIRLINE / UNIT)
        for mark in coat.marks:
            corners = [(z.real, z.imag) for z in (scale * outline(mark)).tolist()]
            if coat.nib:
                for corner in corners:
                    canvas.circle(corner, width / 2, fill=cover)
            else:
                canvas.polygon(corners, fill=cover)
            if width:
                canvas.line(corners, fill=cover, width=round(width))
        if box := mask.getbbox():
            picture.paste(round(255 * coat.tone), box, mask.crop(box))
    picture = picture.reduce(fine)
    picture.putpalette(_GREYS.tobytes())
    stream = io.BytesIO()
    picture.save(stream, "PNG", compress_level=3)
    return stream.getvalue()


def _steps(coat: Coat) -> list[Coat]:
    return [coat, Coat(coat.marks, nib=OUTLINE / UNIT)] if coat.outlined else [coat]


def outline(mark: pen.Mark) -> NDArray:
    """Points close together along a mark's edge."""
    sides = np.split(mark.knots @ _controls(mark.sides), np.cumsum(mark.sides)[:-1])
    return np.concatenate([side @ pen.b_spline(len(side), 12 * len(side)) for side in sides])


def _path(coat: Coat) -> str:
    grey = "#" + _GREYS[round(255 * coat.tone)].tobytes().hex()
    if coat.nib:
        paint = f' fill="none" stroke="{grey}" stroke-width="{round(UNIT * coat.nib)}"'
    else:
        paint = f' fill="{grey}"' if coat.tone < 1 else ""
    if coat.edged:
        paint += f' stroke="{grey}" pathLength="1"'
    if coat.outlined:
        paint += f' stroke="{INK}" stroke-width="{OUTLINE}"'
    if coat.opacity < 1:
        paint += f' opacity="{coat.opacity:g}"'
    if coat.name:
        paint += f' class="{coat.name}"'
    return f'<path{paint} d="{_commands(coat.marks)}"/>'


def _commands(marks: list[pen.Mark]) -> str:
    """Relative commands, which are the shortest. Which ones are written depends on the sides alone."""
    text, at = [], 0j
    for mark in marks:
        # Control points are rounded to even numbers, so that the joints midway between them are whole
        # and no error adds up along the path.
        points = (2 * np.rint(UNIT / 2 * mark.knots.dot(_controls(mark.sides)))).tolist()
        text.append("m" + _pair(points[0] - at))
        at = points[0]
        for count in mark.sides:
            side, points = points[:count], points[count:]
            for k in range(min(2, count - 1), count):
                joint = side[k] if k == count - 1 else (side[k - 1] + side[k]) / 2
                command = "l" if k == 1 else f"q{_pair(side[1] - at)} " if k == 2 else "t"
                text.append(command + _pair(joint - at))
                at = joint
    return "".join(text).replace(" -", "-")


def _pair(step: complex) -> str:
    return f"{int(step.real)} {int(step.imag)}"


@cache
def _controls(sides: tuple[int, ...]) -> NDArray:
    """The map from a mark's knots to its control points."""
    matrix = np.zeros((sum(sides), sum(sides)), complex)
    for count, stop in zip(sides, np.cumsum(sides), strict=True):
        matrix[stop - count : stop, stop - count : stop] = pen.controls(count)
    return matrix
