from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from matching.maths.pairing import policy
from matching.maths.pairing.auction import match_sparse
from matching.maths.pairing.candidates import Edge, find_candidates
from matching.maths.pairing.entrants import Entrants
from matching.maths.pairing.prices import estimate_prices
from matching.maths.pairing.scoring import worth_matrix
from matching.maths.pairing.solve import pair, pair_candidates, pair_exactly


def random_pool(size, seed=0, *, shares=(0.5, 0.5, 0), mixed=False, ages=99, blocked=0.0, personal=0.8):
    rng = np.random.default_rng(seed)
    gender = rng.choice(3, size, p=shares).astype(np.int8)
    seeks = rng.random((size, 3)) < 0.6 if mixed else np.eye(3, dtype=bool)[1 - gender]
    age = rng.integers(18, 40, size)
    scales = 0.8 / np.arange(1, 9)
    return Entrants(
        gender=gender,
        seeks=seeks,
        age=age.astype(np.uint8),
        youngest=np.maximum(age - rng.integers(0, ages, size), 18).astype(np.uint8),
        oldest=(age + rng.integers(0, ages, size)).astype(np.uint8),
        faces=rng.normal(size=(size, 8)).astype(np.float32),
        tastes=(scales * (0.5 + personal * rng.normal(size=(size, 8)))).astype(np.float32),
        slope=rng.uniform(1.5, 2, size).astype(np.float32),
        offset=rng.normal(-1.6, 1.2, size).astype(np.float32),
        floors=rng.choice([0, 0, 0.2, -np.inf], (size, 3)).astype(np.float32),
        presence=rng.uniform(0.3, 1, size).astype(np.float32),
        priority=rng.choice([0, 0, 0, 0.05], size).astype(np.float32),
        barred=np.argwhere(np.triu(rng.random((size, size)) < blocked, 1)),
    )


def allowed(pool):
    """The rules again, written plainly and apart from the code under test."""
    fits = pool.seeks[:, pool.gender] & (pool.tastes @ pool.faces.T >= pool.floors[:, pool.gender] - 1e-5)
    fits &= (pool.youngest[:, None] <= pool.age) & (pool.age <= pool.oldest[:, None])
    fits[tuple(pool.barred.T)] = False
    np.fill_diagonal(fits, False)
    return fits & fits.T


def in_blocks(pool, blocks):
    rng = np.random.default_rng(0)
    prices = estimate_prices(pool)
    edges = np.concatenate([find_candidates(pool, prices, rng, block, blocks) for block in range(blocks)])
    return pair_candidates(pool, prices, edges, rng)


def total(pool, pairs):
    return pool.mutual_chance(pairs).sum() + pool.priority[pairs].sum()


pools = st.builds(
    random_pool,
    size=st.sampled_from([0, 1, 2, 3, 7, 30, 61, 151]),
    seed=st.integers(0, 1000),
    shares=st.sampled_from([(0.5, 0.5, 0), (0.95, 0.05, 0), (1, 0, 0), (0.4, 0.4, 0.2)]),
    mixed=st.booleans(),
    ages=st.sampled_from([1, 6, 99]),
    blocked=st.sampled_from([0, 0.3, 0.97, 1]),
    personal=st.sampled_from([0, 0.8]),
)


@given(pools, st.sampled_from([1, 3]))
@example(random_pool(0), 1)
@example(random_pool(1), 3)
@example(random_pool(61, mixed=True, blocked=1), 1)
@example(random_pool(451, shares=(0.95, 0.05, 0), blocked=0.5), 3)
def test_no_pairing_breaks_a_rule_or_uses_a_member_twice(pool, blocks):
    may_meet = allowed(pool)
    for pairs in (pair(pool, np.random.default_rng(0)), in_blocks(pool, blocks)):
        assert may_meet[tuple(pairs.T)].all()
        assert len(np.unique(pairs)) == pairs.size
        left = np.setdiff1d(np.arange(len(pool)), pairs)
        assert not may_meet[np.ix_(left, left)].any(), "two members who could meet were both left out"


@given(pools)
def test_the_tiles_agree_with_the_rules_and_with_the_plain_formula(pool):
    worth = worth_matrix(pool)
    assert np.array_equal(worth >= 0, allowed(pool))
    pairs = np.argwhere(worth >= 0)
    plain = pool.mutual_chance(pairs) + pool.priority[pairs].sum(axis=1)
    assert worth[tuple(pairs.T)] == pytest.approx(plain, abs=1e-5)


@pytest.mark.parametrize("kind", [{}, {"personal": 0}, {"shares": (0.7, 0.3, 0)}, {"ages": 6}])
def test_a_two_sided_pool_comes_within_a_hundredth_of_the_dense_optimum(kind):
    pool = random_pool(1200, **kind)
    worth = np.maximum(worth_matrix(pool)[np.ix_(pool.gender == 0, pool.gender == 1)], 0)
    optimum = worth[linear_sum_assignment(worth, maximize=True)].sum()
    assert total(pool, pair(pool, np.random.default_rng(0))) >= 0.99 * optimum


@pytest.mark.parametrize("size", [100, 1200])
def test_pairs_are_as_good_where_hardly_anybody_answers(size):
    pool = replace(random_pool(size), priority=np.zeros(size, np.float32))
    silent = replace(pool, presence=pool.presence / 10_000)
    usual, rare = (total(pool, pair(each, np.random.default_rng(0))) for each in (pool, silent))
    assert rare >= 0.995 * usual


def test_a_mixed_pool_scored_in_blocks_comes_within_a_hundredth_of_the_blossom_optimum():
    pool = random_pool(500, shares=(0.45, 0.45, 0.1), mixed=True)
    assert total(pool, in_blocks(pool, 3)) >= 0.99 * total(pool, pair_exactly(pool))


def test_a_ring_of_five_is_cut_into_its_two_best_pairs():
    ring = np.array([(0, 1, 0.5), (1, 2, 0.52), (2, 3, 0.5), (3, 4, 0.49), (4, 0, 0.53)], Edge)
    pairs = match_sparse(ring, np.zeros(5, np.float32))
    assert sorted(np.sort(pairs).tolist()) == [[0, 4], [1, 2]]


def two_alike_and_one_to_meet():
    pool = random_pool(3).only(np.array([0, 0, 1]))
    gender = np.array([0, 0, 1], np.int8)
    return replace(
        pool,
        gender=gender,
        seeks=np.eye(3, dtype=bool)[1 - gender],
        age=np.full(3, 20, np.uint8),
        youngest=np.full(3, 18, np.uint8),
        floors=np.full((3, 3), -np.inf, np.float32),
    )


@pytest.mark.parametrize("favoured", [0, 1])
def test_of_two_alike_the_one_who_was_left_out_is_paired(favoured):
    pool = two_alike_and_one_to_meet()
    pool = replace(pool, priority=policy.priority(np.arange(3) == favoured, pool.presence))
    assert set(pair(pool, np.random.default_rng(0)).flat) == {favoured, 2}


@pytest.mark.parametrize("favoured", [0, 1])
def test_of_two_alike_the_one_who_answers_is_paired(favoured):
    presence = policy.presence(answered=2 * (np.arange(3) == favoured), offered=np.full(3, 2), idle_days=0)
    pool = replace(two_alike_and_one_to_meet(), presence=presence)
    assert set(pair(pool, np.random.default_rng(0)).flat) == {favoured, 2}


def test_presence_fades_only_after_a_fortnight_away():
    today, fortnight, season = policy.presence(np.zeros(3), np.zeros(3), idle_days=[0, 14, 104])
    assert today == fortnight == pytest.approx(2 * season)


def test_the_floor_falls_away_after_two_rounds_left_out():
    ratings, left_out = np.full((3, 1), 3.5, np.float32), np.array([0, 1, 2])
    assert policy.floors(ratings, 0.25, left_out).ravel().tolist() == [3.75, 3.75, -np.inf]
    assert np.isneginf(policy.floors(ratings, None, left_out)).all()
