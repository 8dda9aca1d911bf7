import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from contours.maths.geometry import layout, measures
from contours.maths.geometry.shape_model import shipped
from harness.faces import trace_folder

FACE = shipped("nonbinary").mean


def test_a_known_ellipse_has_its_area():
    points, angles = FACE.copy(), np.linspace(0, 2 * np.pi, 36, endpoint=False)
    points[layout.FACE] = np.column_stack([np.sin(angles), -1.5 * np.cos(angles)])
    assert measures.by_name(points)["face_area"] == pytest.approx(1.5 * 18 * np.sin(2 * np.pi / 36))


def test_farkas_ratios_come_from_his_landmarks():
    points = FACE.copy()
    for name, place in {
        "nose_root": (0, 0),
        "nose_base": (0, 0.8),
        "chin": (0, 1.8),
        "left_nose_wing": (0.3, 0.6),
        "right_nose_wing": (-0.3, 0.6),
        "left_cheekbone": (1, 0.2),
        "right_cheekbone": (-1, 0.2),
    }.items():
        points[layout.LANDMARKS[name]] = place
    named = measures.by_name(points)
    assert (named["facial_index"], named["nasal_index"]) == pytest.approx((0.9, 0.75))


@given(st.integers(0, 1000))
def test_a_mirror_image_measures_the_same(seed):
    points = FACE + np.random.default_rng(seed).normal(0, 0.005, FACE.shape)
    assert np.allclose(measures.measure(points[layout.MIRROR] * [-1, 1]), measures.measure(points))


def test_a_batch_measures_as_its_faces_do():
    batch = shipped("man").sample(6, np.random.default_rng(0)).reshape(2, 3, layout.POINTS, 2)
    assert measures.measure(batch).shape == (2, 3, len(measures.NAMES))
    assert np.allclose(measures.traits(batch)[1, 2], measures.traits(batch[1, 2]), atol=1e-6)


@pytest.mark.parametrize(
    ("words", "parts", "stretch"),
    [
        ("a longer face", [layout.FACE], (1, 1.1)),
        ("fuller brows", [layout.LEFT_BROW, layout.RIGHT_BROW], (1, 1.3)),
        ("rounder eyes", [layout.LEFT_EYE, layout.RIGHT_EYE], (1, 1.3)),
        ("a broader nose", [layout.NOSE], (1.2, 1)),
        ("fuller lips", [layout.MOUTH], (1, 1.3)),
        ("a wider mouth", [layout.MOUTH], (1.2, 1)),
        ("a squarer jaw", [slice(11, 26)], (1.1, 1)),
    ],
)
def test_a_traits_words_say_which_way_it_went(words, parts, stretch):
    points = FACE.copy()
    for part in parts:
        points[part] += (points[part] - points[part].mean(axis=0)) * np.subtract(stretch, 1)
    column = [trait.more for trait in measures.TRAITS].index(words)
    assert measures.traits(points)[column] > 1.05 * measures.traits(FACE)[column]


def test_people_measure_a_bigger_smile_in_their_smiling_photo(shared_data):
    neutral, smiling = (
        measures.smile(trace_folder(shared_data / "london" / sitting, limit=8)[1])
        for sitting in ("photos", "smiling")
    )
    assert (smiling > neutral).all()
    assert abs(np.median(neutral)) < 0.15
