import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from contours.maths.geometry import layout, shape_model
from contours.maths.geometry.features import GROUPS, NAMES, ORDERS, features, fourier_terms, outline_terms


@pytest.fixture(scope="module")
def contours():
    return shape_model.shipped("woman").sample(600, np.random.default_rng(0))


def xy(z):
    return np.stack([z.real, z.imag], axis=-1)


def ellipse(part, centre, width, height, angle=0.0):
    wave = np.linspace(0, 2 * np.pi, part.stop - part.start, endpoint=False)
    return xy(centre + np.exp(-1j * angle) * (width * np.sin(wave) - 1j * height * np.cos(wave)))


def test_the_curves_cover_every_point_once():
    assert sorted(np.r_[tuple(layout.CURVES.values())]) == list(range(layout.POINTS))


def test_a_mean_face_is_its_own_mirror_image_with_its_left_at_positive_x():
    mean = shape_model.shipped("man").mean
    assert mean[layout.MIRROR] * [-1, 1] == pytest.approx(mean, abs=0.02)
    assert all(mean[i, 0] > 0 for name, i in layout.LANDMARKS.items() if name.startswith("left_"))


def test_a_packed_contour_comes_back_exactly(contours):
    assert np.array_equal(layout.unpack(memoryview(layout.pack(contours[0]))), contours[0])


def test_the_first_stored_format_stays_readable():
    values = np.arange(416, dtype="<f4")
    assert np.array_equal(layout.unpack(b"\x01" + values.tobytes()), values.reshape(208, 2))


@pytest.mark.parametrize("data", [b"", b"\x01" + bytes(1663), b"\x02" + bytes(1664)])
def test_damaged_or_later_bytes_are_not_read_as_a_contour(data):
    with pytest.raises(ValueError, match="format 1"):
        layout.unpack(data)


@pytest.mark.parametrize("points", [np.zeros((207, 2)), np.full((208, 2), np.nan)])
def test_only_a_whole_finite_contour_is_packed(points):
    with pytest.raises(ValueError, match="finite points"):
        layout.pack(points)


@given(n=st.integers(2, 9), phase=st.floats(-3, 3), start=st.floats(0, 1))
def test_a_ripple_on_a_circle_shows_in_its_own_term_alone(n, phase, start):
    # Uneven steps, to show that the outline is resampled.
    angle = 2 * np.pi * np.linspace(0, 1, 900, endpoint=False) ** 1.5
    outline = xy((1 + 0.004 * np.cos(n * angle + phase)) * np.exp(1j * angle))
    expected = np.zeros(12, dtype=complex)
    expected[n - 1] = 0.002 * np.exp(1j * (phase + 2 * np.pi * n * start))
    assert outline_terms(outline, 12, start=start) == pytest.approx(expected, abs=4e-5)


def test_a_square_has_the_terms_that_integration_gives():
    along = np.linspace(-1, 1, 100_001)  # one side, from corner to corner
    r = np.hypot(1, along)
    fourth = (r * np.cos(np.pi * (along + 1))).mean() / r.mean()
    terms = outline_terms([[1, 1], [-1, 1], [-1, -1], [1, -1]], 5)
    assert terms == pytest.approx([0, 0, 0, fourth, 0], abs=5e-4)


def test_sizes_angles_separations_and_heights_are_those_of_known_ellipses():
    points = np.zeros((layout.POINTS, 2))
    for part, *shape in [
        (layout.FACE, 0.5j, 1.0, 1.5),
        (layout.LEFT_BROW, 0.6 - 0.3j, 0.3, 0.05, 0.2),
        (layout.RIGHT_BROW, -0.6 - 0.3j, 0.3, 0.05),
        (layout.LEFT_EYE, 0.5, 0.2, 0.1, 0.1),
        (layout.RIGHT_EYE, -0.5, 0.2, 0.1),
        (layout.NOSE, 0.5j, 0.2, 0.4),
        (layout.MOUTH, 1.2j, 0.4, 0.15, -0.05),
    ]:
        points[part] = ellipse(part, *shape)
    found = dict(zip(NAMES, features(points), strict=True))
    unit = np.sqrt(1.5 * np.pi)
    assert found["mouth_size"] == pytest.approx(0.4 * 0.15 / 1.5, rel=0.02)
    angles = [found[f"{part}_angle"] for part in ("brow", "eye", "mouth", "face")]
    assert angles == pytest.approx([0.2, 0.1, -0.05, 0], abs=1e-5)
    assert found["brow_separation"] == pytest.approx(1.2 / unit, rel=0.01)
    assert found["mouth_height"] == pytest.approx(0.8 / unit, rel=0.01)


@given(shift=st.complex_numbers(max_magnitude=1e3), scale=st.floats(0.01, 500), angle=st.floats(-3.2, 3.2))
def test_features_ignore_place_size_and_angle(contours, shift, scale, angle):
    moved = xy(shift + scale * np.exp(1j * angle) * (contours[0].astype(float) @ [1, 1j]))
    assert features(moved) == pytest.approx(features(contours[0]), abs=1e-5)


def test_the_94_features_are_the_magnitudes_and_weighted_phases_and_14_more(contours):
    found = features(contours[0])
    assert found.shape == (94,) == (len(set(NAMES)),)
    assert [group.stop - group.start for group in GROUPS.values()] == [10, 10, 24, 18, 18, 14]
    terms = fourier_terms(contours[0], "nose", 20)[:12]
    assert found[GROUPS["nose"]][::2] == pytest.approx(abs(terms))
    assert found[GROUPS["nose"]][1::2] == pytest.approx(abs(terms) * np.angle(terms))


def test_a_batch_of_any_shape_gives_what_each_contour_gives_alone(contours):
    batch = features(contours.reshape(2, 300, layout.POINTS, 2))
    assert batch[1, 299] == pytest.approx(features(contours[599]), abs=1e-9)
    assert features(contours[:0]).shape == (0, 94)


@pytest.mark.parametrize("part", ORDERS)
def test_phases_seldom_come_near_the_wrap(contours, part):
    assert np.mean(abs(np.angle(fourier_terms(contours, part))) > np.pi - 0.25) < 0.03
