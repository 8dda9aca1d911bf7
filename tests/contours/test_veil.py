from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import veil_attacks as attacks
from contours.maths.geometry import layout, measures
from contours.maths.geometry.shape_model import opening, shipped
from contours.maths.geometry.veil import RATING_BANDS, SMILE_BANDS, Viewer, disclose, veil

MODEL = shipped("woman")
FACES = MODEL.sample(400, np.random.default_rng(1))
SPREADS = measures.traits(FACES).std(axis=0)


def face_vectors(contours):
    """Ratios, and so only nearly linear in the points, as a real taste is."""
    return measures.traits(contours) / SPREADS


def taste(seed, viewers=()):
    return Viewer(face_vectors, np.random.default_rng(seed).normal(size=(*viewers, len(SPREADS))))


def correlation(a, b):
    return np.corrcoef(a, b)[0, 1]


@given(st.integers(0, 1000))
def test_a_veil_keeps_the_viewers_rating_and_the_smile(seed):
    viewer = taste(seed)
    veils = veil(FACES, MODEL, viewer, np.random.default_rng(seed))
    exact, veiled = (face_vectors(points) @ viewer.vectors for points in (FACES, veils))
    assert correlation(exact, veiled) > 0.9
    assert abs(veiled.mean() - exact.mean()) < 0.15 * exact.std()
    assert correlation(measures.smile(FACES), measures.smile(veils)) > 0.85


def test_each_contour_of_a_batch_is_veiled_for_its_own_viewer():
    viewers = taste(0, viewers=[len(FACES)])
    veils = veil(FACES, MODEL, viewers, np.random.default_rng(0))
    mean = face_vectors(FACES).mean(axis=0)
    exact, veiled = (((face_vectors(p) - mean) * viewers.vectors).sum(axis=1) for p in (FACES, veils))
    assert correlation(exact, veiled) > 0.9


def test_faces_in_the_same_bands_get_the_very_same_veil_from_the_same_draw():
    """This is the proof: nothing else of the exact contour reaches a veil."""
    viewer, members = taste(0), FACES[:40]
    veils = {veil(points, MODEL, viewer, np.random.default_rng(7)).tobytes() for points in members}
    assert 1 < len(veils) == attacks.from_bands(disclose(members, MODEL, viewer).bands) < len(members)


def test_the_bands_let_an_attacker_name_at_most_twenty_faces_of_a_gender():
    assert len(RATING_BANDS.shown) * len(SMILE_BANDS.shown) == 20
    assert attacks.from_bands(disclose(FACES, MODEL, taste(0)).bands) <= 20


def test_an_attacker_who_sees_through_a_blend_cannot_see_through_the_veil():
    rng, gallery = np.random.default_rng(0), FACES[:200]
    assert attacks.by_rehearsal(lambda: (gallery + MODEL.sample(200, rng)) / 2, rehearsals=8) > 190
    assert attacks.by_rehearsal(partial(veil, gallery, MODEL, taste(0), rng), rehearsals=8) < 25


def test_a_remarkable_face_gets_an_ordinary_veil():
    points = FACES[:50] * np.float32([1, 1.6])
    veils = veil(points, MODEL, taste(0), np.random.default_rng(0))
    assert abs(MODEL.scores(veils)).max() < 5
    assert opening(veils).min() > -1e-6
    assert np.allclose(veils, layout.normalise(veils), atol=1e-5)


@pytest.mark.parametrize("way", [0, 1, -1])
def test_no_preference_or_one_for_or_against_smiles_still_gives_a_face(way):
    viewer = Viewer(face_vectors, way * np.eye(len(SPREADS))[0])
    veils = veil(FACES, MODEL, viewer, np.random.default_rng(0))
    assert abs(MODEL.scores(veils)).max() < 5
    assert correlation(measures.smile(FACES), measures.smile(veils)) > 0.9


def test_without_a_taste_a_veil_keeps_the_length_of_the_face():
    veils = veil(FACES, MODEL, None, np.random.default_rng(0))
    assert correlation(*(measures.by_name(points)["facial_index"] for points in (FACES, veils))) > 0.9


@pytest.mark.parametrize("points", [FACES[0], FACES[:0], FACES[:6].reshape(2, 3, -1, 2)])
def test_veils_come_in_the_shape_of_their_contours(points):
    assert veil(points, MODEL, taste(0), np.random.default_rng(0)).shape == points.shape


def test_a_broken_contour_is_refused():
    with pytest.raises(ValueError, match="finite"):
        veil(FACES[0] * np.nan, MODEL, None, np.random.default_rng(0))
