import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from contours.maths.geometry import drawing, layout, pen, portrait
from contours.maths.geometry.looks import Look, frame, ink
from contours.maths.geometry.looks.look import EVERY_HAIR
from contours.maths.geometry.shape_model import GENDERS, opening, shipped

FACE = shipped("woman").mean
NUMBER = re.compile(r"-?\d+")
faces = st.builds(
    lambda gender, seed: shipped(gender).sample(1, np.random.default_rng(seed))[0],
    st.sampled_from(GENDERS),
    st.integers(0, 10_000),
)


def paths(svg):
    return [path.get("d") for path in ElementTree.fromstring(svg).iter("path")]


def skeleton(svg):
    return [re.sub("[^a-z]", "", data) for data in paths(svg)]


def layer(svg, which):
    """With no look, the face's own layers come last but for the suggestion of hair."""
    last = len(paths(svg)) - len(EVERY_HAIR[""]().front)
    return paths(svg)[last - len(portrait.LAYERS) + portrait.LAYERS.index(which)]


def follow(data):
    """Points along a path, by the rules of the SVG specification."""
    points, here, t = [], 0, np.linspace(0, 1, 9)
    for command, numbers in re.findall(r"([mlqt])([^mlqt]+)", data):
        given = np.array(NUMBER.findall(numbers), dtype=float).view(complex)
        end = here + given[-1]
        if command == "m":
            here = handle = end
            continue
        handle = 2 * here - handle if command == "t" else here + given[0]
        points.append((1 - t) ** 2 * here + 2 * t * (1 - t) * handle + t**2 * end)
        here = end
    return np.concatenate(points) / ink.UNIT


@given(faces)
def test_every_face_has_the_same_paths_and_commands(points):
    assert skeleton(drawing.svg(points)) == skeleton(drawing.svg(FACE))
    assert drawing.svg(points) != drawing.svg(FACE)


@given(faces)
def test_a_drawing_is_small_and_stays_in_its_frame(points):
    svg = drawing.svg(points)
    drawn = np.concatenate([follow(layer(svg, which)) for which in portrait.LAYERS]) - frame.SHIFT
    assert len(svg) < 6000
    assert 0 < drawn.real.min() < drawn.real.max() < portrait.WIDTH
    assert 0 < drawn.imag.min() < drawn.imag.max() < portrait.HEIGHT


@given(faces)
def test_the_path_data_passes_through_what_the_pen_drew(points):
    for which, marks in portrait.draw(points).items():
        knots = np.concatenate([mark.knots for mark in marks]) + frame.SHIFT
        assert abs(knots[:, None] - follow(layer(drawing.svg(points), which))).min(axis=1).max() < 0.04, which


def test_a_drawing_needs_nothing_that_a_strict_policy_forbids():
    root = ElementTree.fromstring(drawing.grid_svg(FACE, FACE))
    assert {element.tag for element in root.iter()} == {"svg", "rect", "path"}
    assert not {"style", "id", "href"} & {name for element in root.iter() for name in element.attrib}
    assert (root.get("aria-hidden"), root.get("fill")) == ("true", ink.INK)


def test_a_face_is_drawn_once_for_each_look():
    assert drawing.svg(FACE) is drawing.svg(FACE.copy())
    assert drawing.svg(FACE, Look("bun")) != drawing.svg(FACE)


def test_the_corners_of_the_mouth_are_dark_only_when_the_lips_part():
    crowd = shipped("woman").sample(50, np.random.default_rng(0))
    shut, grin = (
        portrait.draw(points)[portrait.DARKS][-1] for points in crowd[opening(crowd).argsort()[[0, -1]]]
    )

    def area(mark):
        return abs((mark.knots.conj() * np.roll(mark.knots, 1)).imag.sum()) / 2

    assert area(shut) < 0.0005
    assert area(grin) > 0.003


def test_shut_eyes_hide_their_irises():
    points = FACE.copy()
    points[layout.LEFT_EYE, 1] = points[layout.RIGHT_EYE, 1] = 0
    assert np.ptp(follow(layer(drawing.svg(points), portrait.IRISES)).imag) < 0.03


def test_a_stroke_is_as_wide_as_it_is_told():
    mark = pen.stroke(np.array([0, 1, 2], dtype=complex), (0, 100, 0))
    assert np.allclose(mark.knots, [0, 1 - 0.05j, 2, 2, 1 + 0.05j, 0])


def test_the_grid_is_square_on_its_source_and_bends_with_the_face():
    grinning = shipped("woman").contours([2, 2, 2])
    straight, bent = (drawing.grid_svg(FACE, target) for target in (FACE, grinning))
    assert skeleton(straight) == skeleton(bent)
    assert paths(bent)[:-1] == paths(drawing.svg(grinning))

    def bend(svg):
        lines = [follow("m" + line) for line in paths(svg)[-1].split("m")[1:]]
        return max(min(np.ptp(line.real), np.ptp(line.imag)) for line in lines)

    assert bend(straight) < 0.005
    assert bend(bent) > 0.04


def test_the_standalone_drawing_is_a_file_of_its_own():
    root = ElementTree.fromstring(drawing.standalone_svg(FACE))
    assert (root.tag, root.get("fill")) == ("{http://www.w3.org/2000/svg}svg", ink.INK)


def test_the_png_has_ink_where_the_svg_has_it():
    image = Image.open(io.BytesIO(drawing.png(FACE, size=400)))
    grey = np.asarray(image.convert("L"))
    lines = follow(layer(drawing.svg(FACE), portrait.FEATURES)) * 400 / ink.HEIGHT
    assert image.size == (320, 400)
    assert np.median(grey) > 240
    assert (grey[lines.imag.astype(int), lines.real.astype(int)] < 220).mean() > 0.9


@pytest.mark.parametrize("size", [0, 100_000])
def test_an_absurd_png_size_is_refused(size):
    with pytest.raises(ValueError, match="pixels"):
        drawing.png(FACE, size=size)


@pytest.mark.parametrize("points", [FACE[1:], FACE * np.nan, FACE[None], FACE * 0])
def test_what_is_not_a_contour_is_refused(points):
    with pytest.raises(ValueError, match="contour"):
        drawing.svg(points)
