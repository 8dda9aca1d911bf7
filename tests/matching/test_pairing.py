from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from harness.optimum import pair_by_assignment, pair_by_highs, worth_of
from matching.maths.pairing import candidates, policy
from matching.maths.pairing.causes import Cause, causes
from matching.maths.pairing.entrants import Entrants
from matching.maths.pairing.objective import members_with_a_chat, pairs_in
from matching.maths.pairing.scoring import all_edges
from matching.maths.pairing.solve import ALL_PAIRS_UP_TO, pair

LARGE = ALL_PAIRS_UP_TO + 200  # paired through a sample's prices and lists of candidates


def random_pool(
    size, seed=0, *, shares=(0.5, 0.5, 0), mixed=False, ages=99, blocked=0.0, personal=0.8, rooms=(1, 3, 3, 5)
):
    rng = np.random.default_rng(seed)
    gender = rng.choice(3, size, p=shares).astype(np.int8)
    seeks = rng.random((size, 3)) < 0.6 if mixed else np.eye(3, dtype=bool)[1 - gender]
    age = rng.integers(18, 40, size)
    scales = 0.8 / np.arange(1, 9)
    shown = rng.normal(size=(size, 8)).astype(np.float32)
    return Entrants(
        gender=gender,
        seeks=seeks,
        age=age.astype(np.uint8),
        youngest=np.maximum(age - rng.integers(0, ages, size), 18).astype(np.uint8),
        oldest=(age + rng.integers(0, ages, size)).astype(np.uint8),
        intentions=rng.choice([1, 2, 3, 255], (size, 1)).astype(np.uint8),
        languages=rng.choice([0, 1, 6, 255], (size, 2)).astype(np.uint8)
        | np.uint8([0, 2]) * (age[:, None] > 22),
        barred=np.argwhere(np.triu(rng.random((size, size)) < blocked, 1)),
        room=rng.choice(rooms, size).astype(np.int8),
        faces=shown + rng.normal(0, 0.3, shown.shape).astype(np.float32),
        shown=shown,
        tastes=(scales * (0.5 + personal * rng.normal(size=(size, 8)))).astype(np.float32),
        slope=rng.uniform(1.5, 2, size).astype(np.float32),
        offset=rng.normal(-1, 1.2, size).astype(np.float32),
        interests=rng.choice([0, 0.5], (size, 4)).astype(np.float32),
        floors=rng.choice([0, 0, 0.2, -np.inf], (size, 3)).astype(np.float32),
        presence=rng.uniform(0.3, 1, size).astype(np.float32),
        priority=rng.choice([0, 0, 0, 0.05], size).astype(np.float32),
    )


def alike(*genders, **changes):
    """Women (0) and men (1) who seek each other, and differ in nothing but `changes`."""
    size, gender = len(genders), np.array(genders, np.int8)
    pool = random_pool(1).only(np.zeros(size, int))
    usual = {
        "gender": gender,
        "seeks": np.eye(3, dtype=bool)[1 - gender],
        "intentions": np.ones((size, 1)),
        "languages": np.ones((size, 1)),
        "room": np.ones(size),
        "tastes": np.ones((size, 1)),
        "faces": np.zeros((size, 1)),
        "shown": np.zeros((size, 1)),
        "floors": np.full((size, 3), -np.inf),
    }
    return replace(
        pool, **{name: np.array(rows, getattr(pool, name).dtype) for name, rows in (usual | changes).items()}
    )


def paired(pool):
    return pair(pool, np.random.default_rng(0))


def couples(pool):
    return sorted(np.sort(paired(pool)).tolist())


def rules(pool):
    """The rules again, written plainly and apart from the code under test. Each includes those before."""
    barred = np.zeros((len(pool), len(pool)), bool)
    barred[tuple(pool.barred.T)] = True
    one_way = [
        pool.seeks[:, pool.gender] & ~np.eye(len(pool), dtype=bool),
        ~barred,
        (pool.youngest[:, None] <= pool.age) & (pool.age <= pool.oldest[:, None]),
        np.all([(masks[:, None] & masks).any(axis=2) for masks in (pool.intentions, pool.languages)], axis=0),
    ]
    return np.logical_and.accumulate([each & each.T for each in one_way])


def above_floor(pool):
    above = pool.tastes @ pool.faces.T >= pool.floors[:, pool.gender] - 1e-5
    return above & above.T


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


@given(pools)
@settings(max_examples=40)
@example(random_pool(0))
@example(random_pool(LARGE, mixed=True, blocked=1))
@example(random_pool(LARGE, shares=(0.4, 0.4, 0.2), mixed=True, ages=2, blocked=0.5))
@example(random_pool(LARGE, shares=(0.95, 0.05, 0), blocked=0.5))
@example(replace(random_pool(LARGE), floors=np.full((LARGE, 3), 9, np.float32)))
def test_a_pairing_keeps_every_rule_and_leaves_out_nobody_whose_partner_has_room(pool):
    pairs, may_meet = paired(pool), rules(pool)[-1]
    matches = pool.count_matches(pairs)
    assert may_meet[tuple(pairs.T)].all()
    assert len(np.unique(np.sort(pairs), axis=0)) == len(pairs)
    assert (matches <= pool.room).all()
    assert not may_meet[np.ix_(matches == 0, matches < pool.room)].any()
    below = pairs[~above_floor(pool)[tuple(pairs.T)]]
    assert (matches[below].min(axis=1) == 1).all(), "the floor gave way for two who both had somebody else"


@given(pools)
def test_the_tiles_and_the_causes_agree_with_the_rules_and_with_the_plain_formula(pool):
    edges, everyone, passed = all_edges(pool), np.arange(len(pool)), rules(pool)
    pairs = pairs_in(edges)
    assert sorted(np.sort(pairs).tolist()) == np.argwhere(np.triu(passed[-1])).tolist()
    assert np.array_equal(pool.may_meet(everyone[:, None], everyone), passed[-1])
    assert np.array_equal(~edges["below_floor"], above_floor(pool)[tuple(pairs.T)])
    assert edges["chance"] == pytest.approx(pool.chat_chance(pairs), abs=1e-5)
    assert np.array_equal(causes(pool, everyone), passed.any(axis=2).sum(axis=0))


def test_one_possible_partner_far_down_a_long_list_is_found():
    pool = alike(0, *[1] * 1100, languages=[[1], *[[2]] * 1099, [1]])
    assert causes(pool, np.array([0, 1])).tolist() == [Cause.PARTNERS_FULL, Cause.NO_COMMON_GROUND]
    assert couples(pool) == [[0, 1100]]


@pytest.mark.parametrize("kind", [{}, {"personal": 0}, {"shares": (0.7, 0.3, 0)}, {"ages": 6}])
def test_one_match_each_comes_within_a_hundredth_of_the_dense_optimum(kind):
    pool = random_pool(1200, rooms=[1], **kind)
    assert worth_of(pool, paired(pool)).share_of(worth_of(pool, pair_by_assignment(pool))) >= 0.99


@pytest.mark.parametrize(("size", "seed"), [(12, 0), (16, 1), (20, 2), (60, 3), (90, 4)])
def test_several_matches_each_come_within_a_hundredth_of_the_optimum(size, seed):
    pool = random_pool(size, seed, shares=(0.55, 0.35, 0.1), mixed=True)
    assert worth_of(pool, paired(pool)).share_of(worth_of(pool, pair_by_highs(pool))) >= 0.99


def test_a_market_sorted_by_age_is_paired_as_well_as_a_shuffled_one(monkeypatch):
    pool = random_pool(1200, ages=8)
    shuffled = worth_of(pool, paired(pool))
    monkeypatch.setattr(candidates, "SORT_FROM", 0)
    monkeypatch.setattr(candidates, "TILE", 10)  # about as many tiles across as where sorting begins
    pairs = paired(pool)
    assert rules(pool)[-1][tuple(pairs.T)].all()
    assert worth_of(pool, pairs).share_of(shuffled) >= 0.99


def test_pairs_are_as_good_where_hardly_anybody_answers():
    pool = replace(random_pool(LARGE, rooms=[1]), priority=np.zeros(LARGE, np.float32))
    silent = replace(pool, presence=pool.presence / 10_000)
    assert members_with_a_chat(pool, paired(silent)) >= 0.99 * members_with_a_chat(pool, paired(pool))


def test_members_who_are_all_alike_fill_their_places():
    pool = alike(*[0, 1] * (LARGE // 2), room=[3] * LARGE)
    assert len(paired(pool)) >= 0.99 * 3 * LARGE / 2


def test_a_first_match_comes_before_anybodys_second_however_likely():
    looks = [[3], [3], [-3], [3]]
    pool = alike(0, 0, 0, 1, 1, room=[2, 2, 1, 2, 1], faces=[*looks, [3]], shown=[*looks, [3]])
    assert pool.count_matches(paired(pool)).tolist() == [1, 1, 1, 2, 1]


def test_the_floor_gives_way_for_a_first_match_and_not_for_a_second():
    pool = alike(0, 0, 1, 1, room=[3] * 4, floors=np.ones((4, 3)))
    assert pool.count_matches(paired(pool)).tolist() == [1, 1, 1, 1]
    assert len(paired(replace(pool, floors=-pool.floors))) == 4


def test_a_face_that_holds_up_beats_a_veil_that_flatters_and_one_that_hides_a_good_face():
    assert couples(alike(0, 1, 1, 1, shown=[[0], [2], [0.5], [-1]], faces=[[0], [0], [0.5], [1]])) == [[0, 2]]


@pytest.mark.parametrize("favoured", [0, 1])
def test_of_two_alike_the_one_who_has_waited_or_answers_or_shares_more_is_paired(favoured):
    is_favoured = np.arange(3) == favoured
    for advantage in [
        {"priority": policy.priority(is_favoured, np.ones(3))},
        {"presence": policy.presence(answered=3 * is_favoured, offered=np.full(3, 3), idle_days=0)},
        {"interests": (is_favoured | [False, False, True])[:, None]},
    ]:
        assert couples(alike(0, 0, 1, **advantage)) == [[favoured, 2]]


@pytest.mark.parametrize(
    ("women", "men", "asked", "rooms"),
    [(10, 10, 0, (3, 3)), (13, 10, 0, (3, 4)), (30, 3, 0, (3, 5)), (30, 3, 2, (2, 2)), (30, 3, 4, (3, 4))],
)
def test_a_scarce_side_has_up_to_two_more_places_but_never_more_than_was_asked_for(women, men, asked, rooms):
    room = policy.room(alike(*[0] * women, *[1] * men), 3, np.full(women + men, asked))
    assert room.tolist() == [rooms[0]] * women + [rooms[1]] * men


def test_presence_fades_only_after_a_fortnight_away():
    today, fortnight, season = policy.presence(np.zeros(3), np.zeros(3), idle_days=[0, 14, 104])
    assert today == fortnight == pytest.approx(2 * season)
