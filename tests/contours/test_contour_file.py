import base64
import io
import json
import os
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from contours.maths import contour_file
from contours.maths.contour_file import Carried, is_plausible, write
from contours.maths.geometry import layout
from contours.maths.geometry.looks import Look
from contours.maths.geometry.shape_model import GENDERS, shipped
from contours.maths.vision import trace
from contours.maths.vision.refusals import Cause, PhotoRefused
from tests.factories import portrait

FACE = shipped("man").sample(1, np.random.default_rng(1))[0]
SVG = write(Carried(FACE, 1), "svg")


def carrying(points):
    return b"<svg>mkq-contour:1:%b;</svg>" % base64.b64encode(b"\1" + np.asarray(points, "<f4").tobytes())


def cause_of(data):
    with pytest.raises(PhotoRefused) as refusal:
        trace(data)
    return refusal.value.cause


def moved(part, by):
    points = FACE.copy()
    points[part] += by
    return points


@pytest.mark.parametrize(("kind", "opened"), [("png", Image.open), ("svg", ElementTree.parse)])
def test_a_contour_file_is_a_picture_that_gives_back_its_very_points(kind, opened):
    data = write(Carried(FACE, 7), kind, Look("locs", "goatee", "round"))
    opened(io.BytesIO(data))
    tracing = trace(data)
    assert (tracing.points.tolist(), tracing.pipeline_version) == (FACE.tolist(), 7)


def test_an_editor_may_wrap_the_lines_of_an_svg():
    wrapped = b"\xef\xbb\xbf" + SVG[:-500] + b"\r\n  " + SVG[-500:]
    assert trace(wrapped).points.tolist() == FACE.tolist()


@pytest.mark.parametrize(
    "points",
    [
        FACE * 0,
        FACE * np.nan,
        FACE * 1e38,
        FACE * 1.1,
        FACE * (1, -1),
        FACE * (1, 2),
        FACE[::-1],
        FACE + np.random.default_rng(0).normal(0, 0.1, FACE.shape),
        moved(layout.MOUTH, (0, -0.5)),
        moved(layout.LANDMARKS["chin"], (0.5, 0)),
    ],
    ids=[
        "dot",
        "nan",
        "vast",
        "scaled",
        "upside-down",
        "stretched",
        "reordered",
        "scribble",
        "mouth-on-nose",
        "spike",
    ],
)
def test_points_that_are_no_face_are_refused(points):
    assert cause_of(carrying(points)) == Cause.IMPLAUSIBLE


def test_generated_faces_are_plausible():
    rng = np.random.default_rng(0)
    assert all(is_plausible(face) for gender in GENDERS for face in shipped(gender).sample(50, rng))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SVG[:-500], Cause.DAMAGED_CONTOUR),
        (carrying(FACE[1:]), Cause.DAMAGED_CONTOUR),
        (carrying(np.tile(FACE, 1000)), Cause.DAMAGED_CONTOUR),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', Cause.NO_POINTS),
    ],
    ids=["cut-off", "too-few", "too-many", "only-a-drawing"],
)
def test_a_file_without_whole_points_says_so(data, cause):
    assert cause_of(data) == cause


@given(st.integers(1, 2300), st.binary(min_size=1, max_size=8))
def test_a_damaged_file_is_read_or_refused(from_the_end, junk):
    with suppress(ValueError):
        if carried := contour_file.read(SVG[:-from_the_end] + junk + SVG[-from_the_end:][len(junk) :]):
            assert np.isfinite(carried.points).all() or not is_plausible(carried.points)


def test_the_command_saves_the_same_file_and_prints_no_warnings(tmp_path):
    photo, saved = tmp_path / "me.png", tmp_path / "contour.png"
    photo.write_bytes(portrait())
    command = [sys.executable, "-m", "mkq", "contour", "--json", "--save", saved, photo]
    run = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"MKQ_DATA_DIR": str(tmp_path)}
    )
    assert run.stderr == b""
    assert saved.read_bytes() == write(Carried(np.array(json.loads(run.stdout)["points"], "f4"), 1), "png")


@pytest.mark.parametrize(("name", "advice"), [("me.svg", "exists"), ("me.jpg", ".png or .svg")])
def test_the_command_saves_over_nothing(tmp_path, name, advice):
    (tmp_path / "me.svg").write_bytes(SVG)
    with pytest.raises(CommandError, match=advice):
        call_command("contour", "--save", str(tmp_path / name), str(tmp_path / "me.svg"))
