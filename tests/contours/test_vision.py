import io
import json
import os
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageOps
from sklearn.datasets import load_sample_image

from benchmarks.contours.steadiness import distance
from contours.maths.geometry import layout
from contours.maths.geometry.features import features
from contours.maths.vision import trace
from contours.maths.vision.photo import Photo, Square
from contours.maths.vision.refusals import MAX_BYTES, Cause, PhotoRefused, Refusal
from harness.photo_forms import VARIANTS, encoded, in_a_scene, scaled, tagged, turned, with_another

PORTRAIT = Path(get_sample_data("grace_hopper.jpg", asfileobj=False))


@pytest.fixture(scope="module")
def portrait():
    return Image.open(PORTRAIT).convert("RGB")


@pytest.fixture(scope="module")
def clean(portrait):
    return trace(encoded(portrait, "PNG"))


def rings(frequency, dark, light):
    """A pattern on which the mesh is sure that it sees a face."""
    y, x = np.mgrid[:400, :400] / 400 - 0.5
    wave = (1 + np.sin(frequency * np.hypot(x, y)))[..., None] / 2
    return encoded(Image.fromarray((dark + np.subtract(light, dark) * wave).astype(np.uint8)), "PNG")


def cause_of(photo):
    with pytest.raises(PhotoRefused) as refusal:
        trace(photo)
    return refusal.value.cause


def png_claiming(width, height):
    png = bytearray(encoded(Image.new("L", (8, 8)), "PNG"))
    png[16:24] = struct.pack(">II", width, height)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return bytes(png)


def test_a_portrait_gives_seven_outlines_on_the_face_and_a_level_contour(clean):
    assert list(clean.outlines) == list(layout.OUTLINES)
    assert clean.outlines["left_eye"].mean(axis=0) == pytest.approx([307, 188], abs=6)
    assert clean.outlines["right_eye"].mean(axis=0) == pytest.approx([223, 192], abs=6)
    assert clean.points.dtype == np.float32
    assert clean.points[layout.LEFT_EYE].mean(axis=0) == pytest.approx([0.5, 0], abs=1e-5)


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_form_of_a_photo_gives_the_clean_photos_contour(portrait, clean, variant):
    assert distance(trace(VARIANTS[variant](portrait)).points, clean.points) < 1.5


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_outlines_are_in_the_photos_pixels_after_its_exif_rotation(portrait, clean, kind):
    outlines = trace(tagged(portrait, 7, kind)).outlines
    assert outlines["mouth"] == pytest.approx(clean.outlines["mouth"], abs=2)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_square_is_cut_from_exactly_where_pillow_shows_it(orientation):
    noise = Image.fromarray(np.random.default_rng(0).integers(256, size=(31, 44, 3), dtype=np.uint8))
    photo = tagged(noise, orientation, "PNG")
    shown = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(photo))))
    assert np.array_equal(Photo(photo).cut(Square(15 + 12j, 20), 20), shown[2:22, 5:25])


def test_a_large_jpeg_is_outlined_at_its_full_size(portrait, clean):
    outlines = trace(tagged(scaled(portrait, 6.5), 6)).outlines
    assert outlines["nose"] / 6.5 == pytest.approx(clean.outlines["nose"], abs=2)


def test_a_small_face_in_a_large_jpeg_is_decoded_again_in_full_detail(portrait, clean):
    assert distance(trace(encoded(in_a_scene(portrait, 6))).points, clean.points) < 1


def test_broken_metadata_does_not_spoil_a_good_photo(portrait, clean):
    assert distance(trace(encoded(portrait, exif=b"Exif\0\0nonsense")).points, clean.points) < 1


@pytest.mark.parametrize("pose", [{"aside": 20}, {"aside": -20}, {"down": 15}])
def test_a_moderate_turn_or_nod_is_mostly_undone(portrait, clean, pose):
    tracing = trace(encoded(turned(portrait, **pose)))
    as_seen = distance(*(np.vstack(list(each.outlines.values())) / 84 for each in (tracing, clean)))
    assert distance(tracing.points, clean.points) < min(3, as_seen / 2)


def test_threads_trace_at_once_without_mixing_their_photos(portrait):
    photos = [encoded(portrait), encoded(ImageOps.mirror(portrait))]
    alone = [trace(photo).points for photo in photos]
    with ThreadPoolExecutor(4) as threads:
        together = [tracing.points for tracing in threads.map(trace, photos * 4)]
    assert np.array_equal(together, alone * 4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda image: b"", Cause.EMPTY),
        (lambda image: b"%PDF-1.7 not a photo", Cause.NOT_AN_IMAGE),
        (lambda image: encoded(image, "EPS"), Cause.NOT_AN_IMAGE),
        (lambda image: encoded(image).ljust(MAX_BYTES + 1), Cause.TOO_MANY_BYTES),
        (lambda image: png_claiming(12_000, 10_001), Cause.TOO_MANY_PIXELS),
        (lambda image: png_claiming(60_000, 60_000), Cause.TOO_MANY_PIXELS),
        (lambda image: encoded(Image.fromarray(load_sample_image("flower.jpg"))), Cause.NO_FACE),
        (lambda image: rings(28.3, (45, 54, 3), (208, 201, 124)), Cause.NO_FACE),
        (lambda image: rings(23, (58, 80, 42), (246, 189, 174)), Cause.NO_FACE),
        (lambda image: encoded(Image.new("RGB", (1, 1))), Cause.NO_FACE),
        (lambda image: encoded(Image.new("RGB", (65_000, 1)), "PNG"), Cause.NO_FACE),
        (lambda image: png_claiming(10**8, 1), Cause.TOO_MANY_PIXELS),
        (lambda image: encoded(image.crop((0, 0, 512, 265))), Cause.FACE_OUT_OF_FRAME),
        (lambda image: encoded(with_another(image, 0.9)), Cause.SEVERAL_FACES),
        (lambda image: encoded(with_another(image, 1).rotate(90, expand=True)), Cause.SEVERAL_FACES),
        (lambda image: encoded(scaled(image, 0.2)), Cause.FACE_TOO_SMALL),
        (lambda image: encoded(in_a_scene(scaled(image, 0.22), 8)), Cause.FACE_TOO_SMALL),
        (lambda image: encoded(turned(image, aside=62)), Cause.TURNED),
    ],
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_each_unusable_photo_gets_its_own_refusal(portrait, make, cause):
    assert cause_of(make(portrait)) == cause


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_half_a_file_is_refused_as_cut_off(portrait, kind):
    photo = encoded(scaled(portrait, 0.5), kind)
    assert cause_of(photo[: len(photo) // 2]) == Cause.CUT_OFF


@hypothesis_settings(max_examples=100)
@given(kind=st.sampled_from(["JPEG", "PNG", "WEBP", "GIF"]), at=st.floats(0, 1), junk=st.binary(max_size=8))
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_damaged_file_is_read_or_refused_without_quoting_the_decoder(portrait, kind, at, junk):
    photo = encoded(portrait.resize((16, 16)), kind)
    place = int(at * len(photo))
    try:
        cut = Photo(photo[:place] + junk + photo[place + len(junk) :]).cut(Square(8 + 8j, 16), 8)
    except PhotoRefused as refusal:
        assert (refusal.args, refusal.__cause__) == ((refusal.cause,), None)  # noqa: PT017
    else:
        assert cut.shape == (8, 8, 3)


def test_every_cause_has_its_own_message_and_one_of_the_six_reasons():
    assert len({cause.message for cause in Cause}) == len(Cause)
    assert {cause.reason for cause in Cause} == set(Refusal)


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment
    )


def test_importing_the_package_loads_no_imaging_library():
    run = run_python(
        "import sys, contours.maths.vision.refusals; print({'cv2', 'PIL', 'mediapipe'} & {*sys.modules})"
    )
    assert run.stdout == "set()\n"


def test_a_missing_libgl_is_named_with_its_cure(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    run = run_python("from contours.maths.vision import trace; trace(b'')", PYTHONPATH=str(tmp_path))
    assert "apt install libgl1" in run.stderr


def test_the_command_prints_a_line_per_photo_in_order_and_fails_if_any_is_refused(tmp_path, capsys):
    misnamed = tmp_path / "photo.txt"
    misnamed.write_bytes(PORTRAIT.read_bytes())
    with pytest.raises(CommandError, match="refused 1 of 2") as failure:
        call_command("contour", "--json", str(tmp_path / "absent.jpg"), str(misnamed))
    absent, traced = map(json.loads, capsys.readouterr().out.splitlines())
    assert failure.value.returncode == 1
    assert (absent["status"], absent["reason"]) == ("refused", "unreadable")
    assert (traced["file"], traced["status"]) == (str(misnamed), "ok")
    assert traced["features"] == pytest.approx(features(trace(misnamed.read_bytes()).points))
    assert list(traced["outlines"]) == list(layout.OUTLINES)


def test_the_command_speaks_plainly_without_json(capsys):
    call_command("contour", str(PORTRAIT))
    assert "traced\n  brow_size" in capsys.readouterr().out
