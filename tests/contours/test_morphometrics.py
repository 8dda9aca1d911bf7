import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import RBFInterpolator
from scipy.spatial import procrustes as scipy_procrustes

from contours.maths.geometry import morphometrics as gm

ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
OVAL = np.column_stack([np.sin(ANGLES), -1.4 * np.cos(ANGLES)])
MIRROR = -np.arange(24) % 24
SLIDING = [(i - 1, i, (i + 1) % 24) for i in range(24) if i % 6]


def ovals(count, seed=0, noise=0.03):
    return OVAL + np.random.default_rng(seed).normal(0, noise, (count, 24, 2))


def moved(shape, turn, scale, shift):
    return scale * shape @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) + shift


@given(st.floats(-3, 3), st.floats(0.01, 100), st.floats(-100, 100))
def test_alignment_forgets_position_size_and_angle(turn, scale, shift):
    shape = ovals(1)[0]
    assert np.allclose(gm.align(moved(shape, turn, scale, shift), OVAL), gm.align(shape, OVAL))


def test_alignment_turns_a_shape_as_scipy_does():
    shape = moved(ovals(1)[0], 0.7, 3, 5)
    ours, theirs = gm.align(shape, OVAL), scipy_procrustes(OVAL, shape)[1]
    assert np.allclose(ours / np.linalg.norm(ours), theirs / np.linalg.norm(theirs))


def test_the_consensus_of_scattered_copies_is_their_common_shape():
    turns = np.random.default_rng(1).uniform(-1, 1, 300)
    aligned, consensus = gm.procrustes(
        [moved(s, t, 2 + t, t) for s, t in zip(ovals(300), turns, strict=True)]
    )
    assert scipy_procrustes(OVAL, consensus)[2] < 1e-5
    assert np.allclose(aligned.mean(axis=0), consensus, atol=1e-4)


def test_symmetrising_removes_a_lean_and_nothing_else():
    leaning = OVAL + 0.2 * OVAL[:, ::-1] * [1, 0]
    assert np.allclose(gm.symmetrise(leaning, MIRROR), OVAL)


def test_sliding_undoes_uneven_spacing_along_a_curve():
    angles = ANGLES + np.random.default_rng(0).normal(0, 0.03, 24) * (np.arange(24) % 6 > 0)
    uneven = np.column_stack([np.sin(angles), -1.4 * np.cos(angles)])
    assert abs(gm.slide(uneven, OVAL, SLIDING) - OVAL).max() < abs(uneven - OVAL).max() / 10


@given(st.integers(0, 1000))
def test_no_other_place_on_the_curve_bends_less(seed):
    slid = gm.slide(ovals(1, seed)[0], OVAL, SLIDING)
    before, point, after = SLIDING[seed % len(SLIDING)]
    energy = gm.bending_energy(OVAL)
    for step in (-0.01, 0.01):
        other = slid.copy()
        other[point] += step * (OVAL[after] - OVAL[before])
        assert np.trace(other.T @ energy @ other) > np.trace(slid.T @ energy @ slid)


def test_regression_finds_a_planted_axis_and_scores_faces_along_it():
    rating, widening = np.random.default_rng(2).normal(4, 1, 500), OVAL * [0.05, 0]
    shapes = ovals(500, noise=0.01) + rating[:, None, None] * widening
    axis = gm.regress(shapes, rating)
    assert np.allclose(axis, widening, atol=0.002)
    assert np.corrcoef(gm.shape_scores(shapes, axis), rating)[0, 1] > 0.99


def test_a_rating_that_never_varies_is_refused():
    with pytest.raises(ValueError, match="does not vary"):
        gm.regress(ovals(5), np.ones(5))


def test_removing_allometry_leaves_the_difference_that_height_does_not_explain():
    taller, squarer = OVAL * [0, 0.01], OVAL**3 * [0.1, 0]
    heights = np.random.default_rng(3).normal(0, 7, 400)
    women = ovals(400, noise=0.003) + heights[:, None, None] * taller
    men = women + 13 * taller + squarer
    left = gm.remove_allometry(gm.mean_difference(men, women), gm.regress(women, heights))
    assert np.allclose(left, squarer, atol=0.002)


def test_the_thin_plate_spline_agrees_with_scipy():
    target, points = ovals(1)[0], np.random.default_rng(4).uniform(-2, 2, (50, 2))
    expected = RBFInterpolator(OVAL, target, kernel="thin_plate_spline")(points)
    assert np.allclose(gm.thin_plate_spline(OVAL, target, points), expected, atol=1e-6)


def test_a_spline_can_pass_through_points_that_coincide():
    source = np.vstack([OVAL, OVAL[:1]])
    assert np.allclose(gm.thin_plate_spline(source, 2 * source + 1, [[0.3, 0.2]]), [[1.6, 1.4]])
