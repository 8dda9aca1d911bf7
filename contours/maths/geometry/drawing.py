"""A contour's portrait as SVG and PNG.

Every face gives the same paths with the same commands, so a page can morph one drawing into another
by interpolating the numbers in `d`.
"""

import io
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw
from PIL.ImageColor import getrgb

from contours.maths.geometry import layout, morphometrics, pen, portrait

UNIT = 800  # steps of the viewBox to a unit of the portrait: fine enough to round to whole numbers
WIDTH, HEIGHT = round(UNIT * portrait.WIDTH), round(UNIT * portrait.HEIGHT)
EDGE = 3  # the hairline round every inked mark, which a page may animate, or thicken when small
INK, PAPER = "#2a2320", "#faf5ec"
MAX_PNG_SIZE = 2048
GRID_COLUMNS, GRID_ROWS = 11, 13

# Lips that part would tear the grid, so it follows the outlines, and only every other point.
_PINS = np.concatenate([np.arange(layout.POINTS)[part][::2] for part in layout.OUTLINES.values()])
_ONLY_ON = {"light": "currentColor,#0000", "dark": "#0000,currentColor"}
_INLINE = 'aria-hidden="true"'


def svg(points: ArrayLike) -> str:
    """For a page: drawn in `currentColor`, and hidden from screen readers, so label what holds it."""
    return _document(_INLINE, _paths(points))


def standalone_svg(points: ArrayLike) -> str:
    """For a file: ink on paper."""
    paper = f'<rect width="{WIDTH}" height="{HEIGHT}" fill="{PAPER}"/>'
    return _document(f'xmlns="http://www.w3.org/2000/svg" color="{INK}"', paper + _paths(points))


def grid_svg(source: ArrayLike, target: ArrayLike) -> str:
    """The drawing of `target`, over a square grid on `source` bent by the thin-plate spline between them."""
    nodes = (
        _grid_weights(portrait.framed(source)[_PINS].astype(complex).tobytes())
        @ portrait.framed(target)[_PINS]
    )
    lines = [pen.figure(line) for line in (*nodes, *nodes.T)]
    look = 'class="grid" fill="none" stroke="currentColor" stroke-opacity=".25" pathLength="1"'
    return _document(_INLINE, _write({look: lines}) + _paths(target))


@lru_cache(maxsize=8)
def _grid_weights(source: bytes) -> NDArray:
    """The map from a target's pins to the grid's nodes. Pages bend the same few mean faces every time."""
    x, y = np.meshgrid(
        np.linspace(0.07, 0.93, GRID_COLUMNS) * portrait.WIDTH,
        np.linspace(0.04, 0.87, GRID_ROWS) * portrait.HEIGHT,
    )
    start = _xy(np.frombuffer(source, complex))
    return morphometrics.thin_plate_spline(start, np.eye(len(start)), np.stack([x, y], axis=-1))


def png(points: ArrayLike, size: int = 1024) -> bytes:
    """Ink on paper, `size` pixels high."""
    if not 16 <= size <= MAX_PNG_SIZE:
        raise ValueError(f"the size must be from 16 to {MAX_PNG_SIZE} pixels")
    # Pillow fills without anti-aliasing, so draw large and reduce.
    fine = max(2, 3072 // size)
    scale = fine * size / portrait.HEIGHT
    ink = Image.new("L", (fine * round(size * WIDTH / HEIGHT), fine * size))
    for layer, marks in portrait.draw(points).items():
        if layer.page == "dark":
            continue
        mask = Image.new("L", ink.size)
        canvas, tone = ImageDraw.Draw(mask), round(255 * layer.tone)
        for mark in marks:
            sides = np.split(mark.knots, np.cumsum(mark.sides)[:-1])
            outline = np.concatenate(
                [side @ pen.controls(len(side)) @ pen.b_spline(len(side), 16 * len(side)) for side in sides]
            )
            corners = (scale * _xy(outline)).ravel().tolist()
            canvas.polygon(corners, fill=tone)
            if layer.edged:
                canvas.line(corners, fill=tone, width=round(EDGE * scale / UNIT))
        if box := mask.getbbox():
            ink.paste(255, box, mask.crop(box))
    ink = ink.reduce(fine)
    ink.putpalette(np.linspace(getrgb(PAPER), getrgb(INK), 256).round().astype(np.uint8).tobytes())
    stream = io.BytesIO()
    ink.save(stream, "PNG", compress_level=3)
    return stream.getvalue()


def _document(attributes: str, body: str) -> str:
    frame = (
        f'viewBox="0 0 {WIDTH} {HEIGHT}" fill="currentColor" stroke-width="{EDGE}" stroke-linejoin="round"'
    )
    return f"<svg {attributes} {frame}>{body}</svg>"


def _paths(points: ArrayLike) -> str:
    return _write({_look(layer): marks for layer, marks in portrait.draw(points).items()})


@cache
def _look(layer: portrait.Layer) -> str:
    look = f'class="{layer.name}"'
    if layer.tone < 1:
        look += f' opacity="{layer.tone:g}"'
    if layer.page:
        look += f' fill="light-dark({_ONLY_ON[layer.page]})"'
    return look + (' stroke="currentColor" pathLength="1"' if layer.edged else "")


def _write(paths: dict[str, list[pen.Mark]]) -> str:
    plan = _plan(tuple([(look, tuple([mark.sides for mark in marks])) for look, marks in paths.items()]))
    knots = np.concatenate([mark.knots for marks in paths.values() for mark in marks])
    # Control points are rounded to even numbers, so that the points midway between them are whole and
    # no error adds up along a run of relative commands.
    halves = np.rint(UNIT / 2 * (knots[plan.sources] * plan.weights).sum(axis=1))
    places = np.append(halves + halves[plan.partners], 0)
    steps = (places[:-1] - places[plan.origins])[plan.written]
    return plan.text % tuple(steps.view(float).astype(int).tolist())


class _Plan(NamedTuple):
    """What all drawings with the same marks share. Each array has a row for every control point."""

    text: str  # with a gap for each number
    sources: NDArray  # the knots of its side
    weights: NDArray  # and their weights in it
    partners: NDArray  # what is written lies midway between it and this one, which may be itself
    origins: NDArray  # and is relative to this one, or to nothing (-1)
    written: NDArray  # a side's first point is not, unless it starts a mark


@cache
def _plan(paths: tuple[tuple[str, tuple[tuple[int, ...], ...]], ...]) -> _Plan:
    text = "".join(
        f'<path {look} d="{"".join("M%d %d" + "".join(map(_commands, sides)) for sides in marks)}"/>'
        for look, marks in paths
    )
    sides = [(count, index == 0) for _, marks in paths for mark in marks for index, count in enumerate(mark)]
    longest = max(count for count, _ in sides)
    rows: list[tuple[NDArray, NDArray, int, int, bool]] = []
    for count, starts_mark in sides:
        first = len(rows)
        sources = first + np.arange(longest) % count
        for k, weights in enumerate(np.pad(pen.controls(count).T, ((0, 0), (0, longest - count)))):
            partner = first + k - (1 < k < count - 1)
            origin = -1 if k == 0 else first - (not starts_mark) if k <= 2 else first + k - 1
            rows.append((sources, weights, partner, origin, k > 0 or starts_mark))
    return _Plan(text, *map(np.array, zip(*rows, strict=True)))


def _commands(count: int) -> str:
    if count == 2:
        return "l%d %d"
    return "q%d %d %d %d" + "t%d %d" * (count - 3)


def _xy(z: NDArray) -> NDArray:
    return np.stack([z.real, z.imag], axis=-1)
