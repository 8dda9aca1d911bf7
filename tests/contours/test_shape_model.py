import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from contours.maths.geometry import layout, measures
from contours.maths.geometry.edges import opening
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import (
    COMPONENTS,
    GENDERS,
    MIN_FACES,
    ShapeModel,
    shipped,
    shipped_at_rest,
)
from members.models import Gender
from scripts.fit_shape_model import SPREAD, fit_models


def faces(count, gender="woman", seed=0):
    return shipped(gender).sample(count, np.random.default_rng(seed))


@pytest.mark.parametrize("gender", GENDERS)
def test_generated_faces_have_uncorrelated_scores_of_unit_variance(gender):
    scores = shipped(gender).scores(faces(4000, gender))
    assert COMPONENTS >= 40
    assert abs(scores.mean(axis=0)).max() < 0.1
    assert abs(np.cov(scores.T) - np.eye(COMPONENTS)).max() < 0.35


@pytest.mark.parametrize("gender", GENDERS)
def test_generated_faces_are_stored_contours_with_every_part_the_right_way_out(gender):
    points = faces(2000, gender)
    assert points.dtype == np.float32
    assert np.allclose(points, layout.normalise(points), atol=1e-5)
    assert opening(points).min() > -1e-6
    named = measures.by_name(points)
    for name in ("eye_height", "brow_height", "brow_thickness", "lip_fullness", "chin_height", "nose_width"):
        assert named[name].min() > 0, name


def test_generated_mouths_are_often_shut_and_often_smiling():
    points = faces(1000, "nonbinary")
    assert (opening(points) < 0.01).mean() > 0.3
    assert (measures.smile(points) > 0.55).mean() > 0.15


def test_the_mean_man_has_the_heavier_brows_and_chin():
    woman, man = (measures.by_name(shipped(gender).mean) for gender in ("woman", "man"))
    assert man["brow_thickness"] > woman["brow_thickness"]
    assert man["chin_height"] > woman["chin_height"]


@given(st.integers(0, 1000))
def test_scores_and_contours_undo_each_other(seed):
    model = shipped("man")
    scores = np.random.default_rng(seed).normal(0, 0.5, COMPONENTS)
    slope = opening(model.axes)
    scores += slope * (1.5 / np.linalg.norm(slope) - scores @ slope / (slope @ slope))  # lips well apart
    assert np.allclose(model.scores(model.contours(scores)), scores, atol=0.02)


def test_scores_ignore_where_a_contour_lies_and_which_way_it_faces():
    model, points = shipped("woman"), faces(3) + np.random.default_rng(0).normal(0, 0.01, (layout.POINTS, 2))
    assert np.allclose(model.scores(3 * points + 7), model.scores(points), atol=1e-3)
    assert np.allclose(model.scores(points[:, layout.MIRROR] * [-1, 1]), model.scores(points), atol=1e-3)


def test_no_faces_give_no_scores():
    assert shipped("woman").scores(faces(0)).shape == (0, COMPONENTS)


def test_a_refit_finds_the_members_own_mean_and_spread():
    source = shipped_at_rest("man")
    scores = source.sample_scores(3000, np.random.default_rng(0))
    scores[:, 2] = 1 + 1.5 * scores[:, 2]
    drawn = source.scores(ShapeModel.fit(source.contours(scores)).sample(3000, np.random.default_rng(1)))
    assert drawn[:, 2].mean() == pytest.approx(1, abs=0.15)
    assert drawn[:, 2].std() == pytest.approx(1.5, abs=0.15)


def test_one_remarkable_member_does_not_show_through_a_refit():
    members = at_rest(faces(MIN_FACES))
    with_her = members.copy()
    with_her[0, layout.NOSE, 0] *= 3
    her_nose = (with_her[0] - members[0]).ravel()

    def spread(model):
        return (model.sample(2000, np.random.default_rng(1)).reshape(2000, -1) @ her_nose).std()

    assert (with_her.reshape(MIN_FACES, -1) @ her_nose).std() > 1.4 * spread(ShapeModel.fit(members))
    assert spread(ShapeModel.fit(with_her)) < 1.1 * spread(ShapeModel.fit(members))


def test_one_photo_uploaded_by_everybody_still_gives_varied_faces():
    model = ShapeModel.fit(at_rest(faces(1)).repeat(MIN_FACES, axis=0))
    assert (
        model.sample(200, np.random.default_rng(0)).var(axis=0).sum()
        > at_rest(faces(200)).var(axis=0).sum() / 5
    )


@pytest.mark.parametrize(
    ("points", "message"),
    [(faces(MIN_FACES - 1), "needs 200"), (faces(300) * np.nan, "finite"), (faces(300)[:, 1:], "208 points")],
)
def test_too_few_or_broken_contours_are_refused(points, message):
    with pytest.raises(ValueError, match=message):
        ShapeModel.fit(points)


def test_the_script_recovers_the_populations_that_it_is_given():
    models = fit_models(np.concatenate([faces(300), faces(300, "man")]), np.arange(600) < 300)
    for gender, model in models.items():
        assert abs(model.mean - shipped(gender).mean).max() < 0.03
        assert np.linalg.norm(model.axes) / np.linalg.norm(shipped(gender).axes) == pytest.approx(
            SPREAD, abs=0.1
        )


def test_generated_faces_come_no_nearer_to_the_people_fitted_on_than_to_strangers():
    people = np.concatenate([faces(100), faces(100, "man")])
    model = fit_models(people[::2], np.arange(100) < 50)["nonbinary"]
    generated = model.sample(5000, np.random.default_rng(1))
    nearest = cdist(people.reshape(200, -1), generated.reshape(5000, -1)).min(axis=1)
    assert np.median(nearest[::2]) > 0.9 * np.median(nearest[1::2])


def test_a_stored_model_draws_the_same_faces():
    model = ShapeModel.fit(faces(MIN_FACES))
    stored = ShapeModel.from_bytes(memoryview(model.to_bytes()))
    assert np.allclose(*(m.sample(5, np.random.default_rng(0)) for m in (model, stored)), atol=1e-5)


def test_a_damaged_or_later_model_is_refused():
    later = io.BytesIO()
    np.savez(later, **{**np.load(io.BytesIO(shipped("man").to_bytes())), "format": 2})
    for data in (b"", b"nonsense", shipped("man").to_bytes()[:-100], later.getvalue()):
        with pytest.raises(ValueError, match="not a shape model"):
            ShapeModel.from_bytes(data)


def test_an_unknown_gender_is_refused():
    with pytest.raises(ValueError, match="one of woman"):
        shipped("../woman")


def test_every_gender_that_a_member_can_give_has_its_number():
    assert tuple(Gender.values) == GENDERS == ("woman", "man", "nonbinary")
