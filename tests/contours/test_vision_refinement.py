"""The shipped refinement has seen these faces, so the figures for unseen ones are the benchmark's."""

import cv2
import numpy as np
import pytest

from benchmarks.contours.steadiness import distance
from contours.maths.geometry import layout
from contours.maths.vision import trace
from contours.maths.vision.refinement import eye_line, shipped
from harness import disguises
from harness.placed_points import placed_faces
from harness.refinement_fitting import examples, fit

BROWS = np.r_[layout.LEFT_BROW, layout.RIGHT_BROW]
CHIN = np.arange(14, 23)


@pytest.fixture(scope="module")
def faces(shared_data):
    return placed_faces(shared_data / "london", 16)


def refined(face, grey=None, refinement=None):
    grey = face.portrait.grey if grey is None else grey.clip(0, 255).astype(np.uint8)
    return (refinement or shipped()).refine(grey, face.portrait.points)[:, :2] @ [1, 1j]


def apart(a, b, part):
    return 100 * abs(a - b)[part].mean() / abs(eye_line(a))


def test_a_refinement_fitted_on_some_faces_brings_others_closer_to_their_placed_points(faces):
    rng = np.random.default_rng(0)
    refinement = fit(faces[:10], [examples(face, rng, disguises=8) for face in faces[:10]])
    part = np.r_[BROWS, layout.NOSE]
    before = [apart(face.target(), refinement.start(face.portrait.points), part) for face in faces[10:]]
    after = [apart(face.target(), refined(face, refinement=refinement), part) for face in faces[10:]]
    assert np.mean(after) < 0.9 * np.mean(before)


def test_a_brow_that_is_made_thicker_is_traced_thicker(faces):
    top, bottom = layout.LANDMARKS["left_brow_top"], layout.LANDMARKS["left_brow_bottom"]
    gained = []
    for face in faces:
        spread = cv2.erode(face.portrait.grey, np.ones((5, 1), dtype=np.uint8))  # the dark grows by 4 pixels
        change = refined(face, spread) - refined(face)
        gained.append((change[bottom] - change[top]).imag)
    assert 1.5 < np.mean(gained) < 4


@pytest.mark.parametrize(
    ("hair", "part", "lower"), [(disguises.fringe, BROWS, 22j), (disguises.beard, CHIN, 0)]
)
def test_a_part_that_hair_hides_keeps_the_mesh(faces, hair, part, lower):
    rng = np.random.default_rng(1)
    bare, hidden = [], []
    for face in faces:
        grey, mesh = face.portrait.grey, shipped().start(face.portrait.points)
        bare.append(apart(mesh, refined(face), part))
        covered = disguises.under_hair(
            grey.astype(np.float32), hair(grey.shape, face.target() + lower, rng), rng
        )
        hidden.append(apart(mesh, refined(face, covered), part))
    assert np.median(hidden) < np.median(bare) / 5


def test_a_blank_portrait_moves_nothing(faces):
    mesh = shipped().start(faces[0].portrait.points)
    assert refined(faces[0], np.full_like(faces[0].portrait.grey, 128)) == pytest.approx(mesh, abs=0.01)


def test_one_person_at_four_sizes_and_tilts_is_closer_to_herself_than_to_anyone_else(shared_data, faces):
    first, *again = (trace(path.read_bytes()).points for path in sorted(shared_data.glob("tilted/photos/*")))
    others = [trace(face.path.read_bytes()).points for face in faces]
    assert np.mean([distance(first, each) for each in again]) < min(distance(first, each) for each in others)
