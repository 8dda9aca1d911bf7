"""The mathematics of taste, without a database."""

import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from contours.maths.geometry.features import features
from contours.maths.geometry.shape_model import shipped
from matching.maths.simulation import World, calibrate, draw_ratings, true_taste, yes_chance
from matching.maths.taste_model import Posterior, Ratings, TastePrior, describe, fit_members, learn_prior
from matching.maths.taste_model.analysis import r_squared
from matching.maths.taste_model.answers import fit_answers
from matching.maths.taste_model.choosing import check_cards, choose_cards

WOMEN = np.array([True, False, False])
rated_cards = st.dictionaries(st.integers(0, 1799), st.integers(1, 7), max_size=40)


@pytest.fixture(scope="module")
def world():
    return World(400, seed=3)


@pytest.fixture(scope="module")
def study(world):
    return calibrate(world)


def posterior_of(prior, rated):
    return Posterior.of(prior, np.array([*rated], dtype=int), np.array([*rated.values()]))


def test_the_reference_world_rates_like_the_field_study_and_any_member_can_be_rebuilt(world):
    truth = world.true_ratings(slice(None), world.z)
    ratings = draw_ratings(truth, np.random.default_rng(0))
    assert (ratings.mean(), ratings.std()) == pytest.approx((3.54, 1.47), abs=0.12)
    assert (ratings >= 5).mean() == pytest.approx(yes_chance(truth).mean(), abs=0.005)
    assert world.seeks[np.arange(400), world.genders].mean() == pytest.approx(0.15, abs=0.05)
    assert true_taste(3, 123).rating(world.z) == pytest.approx(truth[123])


def test_twenty_ratings_give_back_a_planted_taste_with_honest_intervals(world, study):
    truth, sought = world.true_ratings(slice(None), world.z), world.seeks[:, world.genders]
    posterior = Posterior.of(
        study.prior, study.ratings.cards.reshape(-1, 20), study.ratings.values.reshape(-1, 20)
    )
    predicted = study.tastes.vectors @ study.faces.T
    accuracy = np.array(
        [np.corrcoef(p[s], t[s])[0, 1] for p, t, s in zip(predicted, truth, sought, strict=True)]
    )
    assert accuracy.mean() > 0.8
    assert accuracy[world.seeks.sum(axis=1) == 2].mean() > 0.6
    covered = abs(predicted - truth) < 1.645 * posterior.doubt(study.faces, world.genders)
    assert 0.85 < covered[sought].mean() < 0.96
    assert study.tastes.chance(predicted)[sought].mean() == pytest.approx(
        yes_chance(truth)[sought].mean(), abs=0.03
    )


def test_a_description_does_not_jump_where_a_phase_wraps():
    path = shipped("man").contours(np.linspace(*np.random.default_rng(0).normal(0, 3, (2, 8, 48)), 200))

    def worst_step(values):
        outline = values[..., :80]
        return (abs(np.diff(outline, axis=0)).max(axis=0) / np.ptp(outline, axis=0)).max()

    assert worst_step(features(path)) > 0.5
    assert worst_step(describe(path.reshape(1600, -1, 2)).reshape(200, 8, -1)) < 0.3


def test_a_face_far_outside_the_deck_gets_a_sane_prediction(world, study):
    rough = world.contours + np.random.default_rng(0).normal(0, 0.005, world.contours.shape)
    before, after, stretched = (
        study.tastes.vectors @ study.prior.faces(describe(contours), world.genders).T
        for contours in (world.contours, rough, world.contours * [1, 3])
    )
    assert abs(after - before).mean() < 0.2
    assert abs(stretched - 4).mean() < 5


def test_a_member_who_gives_every_card_a_4_is_predicted_near_4(study):
    posterior = Posterior.of(study.prior, np.arange(60), np.full(60, 4))
    predicted = study.prior.cards[60:600] @ posterior.vector
    assert abs(predicted - 4).mean() < 0.2
    assert 0 < posterior.spreads()[0] < Posterior.of(study.prior).spreads()[0]


def test_nineteen_raters_leave_no_trace_in_the_prior_and_twenty_teach_it(study):
    def crowd(raters):
        ratings = Ratings.from_table(np.tile(np.arange(20), (raters, 1)), np.full((raters, 20), 6))
        return learn_prior(study.deck.described, study.deck.genders, ratings, np.random.default_rng(0))

    assert np.array_equal(crowd(19).cards, crowd(0).cards)
    assert crowd(20).cards[:20, 0] == pytest.approx(6, abs=0.1)


def test_a_stored_prior_comes_back_and_another_format_is_refused(study):
    stored = TastePrior.unpack(study.prior.pack())
    described, genders = study.deck.described, study.deck.genders
    assert np.array_equal(stored.faces(described, genders), study.prior.faces(described, genders))
    assert replace(stored, basis=study.prior.basis).pack() == study.prior.pack()
    later = io.BytesIO()
    np.savez(later, format=99)
    with pytest.raises(ValueError, match="refit"):
        TastePrior.unpack(later.getvalue())


@given(st.lists(rated_cards, max_size=6), st.integers(0, 99))
def test_fitting_everybody_at_once_in_any_order_equals_fitting_each(study, members, seed):
    rows = [(member, *rating) for member, rated in enumerate(members) for rating in rated.items()]
    shuffled = np.random.default_rng(seed).permutation(np.array(rows, dtype=int).reshape(-1, 3))
    vectors, spreads = fit_members(study.prior, Ratings(*shuffled.T), len(members))
    for vector, spread, rated in zip(vectors, spreads, members, strict=True):
        alone = posterior_of(study.prior, rated)
        assert vector == pytest.approx(alone.vector, abs=1e-4)
        assert spread == pytest.approx(alone.spreads(), abs=1e-4)


@given(rated_cards.filter(len))
def test_a_rating_never_lowers_the_meter(study, rated):
    fewer = dict([*rated.items()][:-1])
    before, after = (posterior_of(study.prior, cards).known(WOMEN) for cards in (fewer, rated))
    assert -1e-9 < before < after < 1


def test_chosen_cards_teach_more_than_any_of_twenty_random_sets(study):
    rng = np.random.default_rng(0)
    chosen = choose_cards(
        Posterior.of(study.prior),
        available=study.deck.genders == 0,
        checks=check_cards(1800, seed=1),
        seeks=WOMEN,
        rated=0,
        waiting=np.empty(0, dtype=int),
        count=10,
        rng=rng,
    )
    meters = [
        posterior_of(study.prior, dict.fromkeys(cards, 4)).known(WOMEN)
        for cards in [chosen, *rng.integers(600, size=(20, 10))]
    ]
    assert meters[0] > max(meters[1:])


def test_answers_give_back_a_planted_calibration():
    rng = np.random.default_rng(0)
    members, ratings, own = rng.integers(300, size=6000), rng.normal(4.5, 1, 6000), rng.normal(0, 0.7, 300)
    yeses = rng.logistic(size=6000) < 0.5 * 1.702 * (ratings - 4.5) + 1 + own[members]
    sharpness, leniency, found, _ = fit_answers(members, ratings, np.ones(6000), yeses, 300)
    assert (sharpness, leniency) == pytest.approx((0.5, 1), abs=0.12)
    assert np.corrcoef(found, own)[0, 1] > 0.7
    assert fit_answers(members, ratings, np.ones(6000), ratings < 4.5, 300)[0] > 0
    assert fit_answers(members[:0], ratings[:0], ratings[:0], yeses[:0], 3)[:2] == (1, 0)


def test_r_squared_agrees_with_scikit_learn_and_needs_enough_cards():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100, 14))
    y = x[:, 0] + rng.normal(size=100)
    expected = LinearRegression().fit(x, y).score(x, y)
    assert r_squared(x, y) == pytest.approx((expected, 1 - (1 - expected) * 99 / 85))
    assert r_squared(x[:40], y[:40]) is None
