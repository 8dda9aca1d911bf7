import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from contours.maths.geometry import layout, measures
from contours.maths.geometry.edges import opening
from contours.maths.geometry.rest import Rest, at_rest, friendly
from contours.maths.geometry.shape_model import GENDERS, shipped, shipped_at_rest
from harness.faces import trace_folder

THICKNESSES = ("eye_height", "brow_thickness", "lip_fullness")


def traced(count, gender="woman", seed=0):
    return shipped(gender).sample(count, np.random.default_rng(seed))


@given(st.sampled_from(GENDERS), st.integers(0, 10_000), st.floats(0, 0.02))
def test_a_face_at_rest_is_a_stored_contour_with_its_lips_shut_and_nothing_crossed(gender, seed, shake):
    face = at_rest(np.random.default_rng(seed).normal(traced(1, gender, seed)[0], shake))
    assert (face.shape, face.dtype) == ((layout.POINTS, 2), np.float32)
    for points in (face, friendly(face)):
        assert np.allclose(points, layout.normalise(points), atol=1e-5)
        assert np.allclose(points, points[layout.MIRROR] * [-1, 1], atol=1e-5)
        assert opening(points) == 0
        assert min(measures.by_name(points)[name] for name in THICKNESSES) > 0


def test_a_batch_of_any_shape_gives_what_each_face_gives_alone():
    faces = traced(6).reshape(2, 3, layout.POINTS, 2)
    assert np.allclose(at_rest(faces)[1, 2], at_rest(3 * faces[1, 2] + 1), atol=1e-5)
    assert at_rest(traced(0)).shape == (0, layout.POINTS, 2)


def test_the_smile_goes_and_everybody_gets_the_same_gentle_one():
    contours = traced(500)
    smiles, resting = measures.smile(contours), measures.smile(at_rest(contours))
    assert abs(resting[smiles > 0.7].mean() - resting[smiles < 0.1].mean()) < 0.1
    added = measures.smile(friendly(at_rest(contours))) - resting
    assert 0.3 < added.min() <= added.max() < added.min() + 0.02


@pytest.mark.parametrize("gender", GENDERS)
def test_cards_are_as_varied_as_members_faces_at_rest(gender):
    cards = shipped_at_rest(gender).sample(2000, np.random.default_rng(1))
    spreads = [measures.traits(faces).std(axis=0) for faces in (cards, at_rest(traced(2000, gender)))]
    assert np.allclose(*spreads, rtol=0.2)
    assert not opening(cards).any()


def test_a_fit_takes_a_planted_smile_and_camera_off_people_that_it_has_not_seen():
    rng = np.random.default_rng(0)
    neutral = shipped_at_rest("man").sample(200, rng)
    smiling = neutral + rng.uniform(1, 3, (200, 1, 1)) * (friendly(neutral) - neutral)
    near = neutral.copy()
    near[:, layout.FACE] *= 0.95
    rest = Rest.fit(neutral[:100], smiling[:100], near[:100])
    for seen in (smiling, near):
        assert ((rest.of(seen) - neutral)[100:] ** 2).mean() < 0.2 * neutral.var(axis=0).mean()


def test_real_photos_of_one_person_come_together_and_people_stay_apart(shared_data):
    sittings = [trace_folder(shared_data / "london" / name, limit=6)[1] for name in ("photos", "smiling")]
    neutral, smiling = at_rest(sittings)
    distances = np.linalg.norm(neutral[:, None] - smiling, axis=(2, 3))
    assert distances.argmin(axis=1).tolist() == list(range(6))
