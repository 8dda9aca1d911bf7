"""Whatever happens to its workers, a round publishes once, and only what the rules allow."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from threading import Barrier, Event

import pytest
from django.core import mail
from django.db import connection, transaction
from django.utils import timezone

from matching.matches.answers import answer_match
from matching.models.matches import Answer, Match, Side
from matching.models.rounds import LeftOut, Round, Schedule, Step
from matching.rounds import shards
from matching.rounds.running import ATTEMPTS, advance_round, run_round, start_round, work_on_round
from matching.rounds.status import round_status
from matching.rounds.tasks import sweep_rounds
from members.models import Block, Member
from notifications.models import Notice
from safety.erasure import erase_for_member
from tests.factories import make_member, make_staff
from tests.matching.pools import age_matches, make_ready, open_match_of, pair, pairs_of


class Killed(BaseException):
    """Passes every handler, so that nothing is tidied up but what the database rolls back."""


@pytest.fixture
def pool(community, member, partner, outsider):
    make_ready(member, partner, outsider)
    Member.objects.update(most_matches=1)
    return community.pool


def before_statement(matches, act):
    """Run `act` once, just before the first statement that `matches`."""
    pending = [act]

    def hook(execute, sql, *rest):
        if pending and matches(sql):
            pending.pop()()
        return execute(sql, *rest)

    return connection.execute_wrapper(hook)


def die():
    raise Killed


def nth_write(n):
    writes = itertools.count()
    return lambda sql: sql.startswith(("INSERT", "UPDATE", "DELETE")) and next(writes) == n


def let_claims_lapse():
    Step.objects.update(claimed_until=timezone.now())


def together(*acts):
    barrier = Barrier(len(acts))

    def run(act):
        barrier.wait()
        try:
            return act()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as threads:
        return list(threads.map(run, acts))


def assert_published_once():
    round_ = Round.objects.get()
    assert (round_.state, round_.pairs, round_.left_out) == ("published", 1, {"partners_full": 1})
    assert (Match.objects.count(), Side.objects.count(), Notice.objects.count()) == (1, 2, 3)
    assert LeftOut.objects.get().rounds == 1


def test_a_worker_killed_before_any_of_its_writes_leaves_nothing_and_the_next_one_finishes(pool):
    round_ = start_round(pool=pool)
    recovered_from = []
    for write in itertools.count():
        with transaction.atomic():
            with suppress(Killed), before_statement(nth_write(write), die):
                work_on_round(round_.pk)
                break
            assert not any(model.objects.exists() for model in (Match, Notice, LeftOut))
            left_behind = set(Step.objects.values_list("round__state", "stage", "attempts", "is_done"))
            if left_behind not in recovered_from:
                recovered_from.append(left_behind)
                let_claims_lapse()
                work_on_round(round_.pk)
                assert_published_once()
            transaction.set_rollback(True)
    assert len(recovered_from) == 6  # before and during each of its three steps


def test_the_sweep_revives_a_round_once_its_dead_workers_claim_has_lapsed(pool, commit):
    round_ = start_round(pool=pool)
    with pytest.raises(Killed), before_statement(lambda sql: 'INTO "matching_side"' in sql, die):
        work_on_round(round_.pk)
    assert not work_on_round(round_.pk)
    let_claims_lapse()
    with commit():
        sweep_rounds()
    advance_round(round_.pk)  # the first task, delivered again
    assert_published_once()
    assert len(mail.outbox) == 3


@pytest.mark.parametrize("reading", ["matching_leftout", "members_block"])
def test_a_slow_worker_overtaken_by_another_leaves_no_trace(pool, reading):
    def overtake():
        let_claims_lapse()
        overtaken.append(work_on_round(round_.pk))

    round_, overtaken = start_round(pool=pool), []
    with before_statement(lambda sql: f'FROM "{reading}"' in sql, overtake):
        work_on_round(round_.pk)
    assert overtaken == [True]
    assert_published_once()


def test_a_step_that_keeps_failing_fails_the_round_and_frees_the_pool(pool):
    round_ = start_round(pool=pool)
    with pytest.raises(Killed), before_statement(lambda sql: 'INTO "matching_match"' in sql, die):
        work_on_round(round_.pk)
    Step.objects.filter(is_done=True).update(result=b"damaged")
    for _ in range(ATTEMPTS - 1):
        let_claims_lapse()
        with pytest.raises(ValueError, match="pickled"):
            work_on_round(round_.pk)
    let_claims_lapse()
    work_on_round(round_.pk)
    assert (Round.objects.get().state, Step.objects.count(), Match.objects.count()) == ("failed", 0, 0)
    assert run_round(pool=pool).pairs == 1


def test_whoever_withdraws_while_a_round_computes_is_not_matched_and_the_others_are(
    community, member, partner
):
    women = [make_member(community, name, seeks=["woman"]) for name in "AB"]
    make_ready(member, partner, *women)
    leaver = Member.objects.filter(pk=partner.pk)
    withdrawals = [
        lambda: Block.objects.create(member=partner, address_hash=member.address_hash, kind="listed"),
        lambda: leaver.update(paused="chosen"),
        lambda: leaver.update(banned_at=timezone.now()),
        lambda: leaver.update(age_max=18),
        leaver.delete,
    ]
    # After the pairs are chosen, and at the last moment before the locks. An erasure has to wait by then.
    moments = [
        *itertools.product(['INTO "matching_match"'], withdrawals),
        *itertools.product(['DELETE FROM "matching_leftout"'], withdrawals[:-1]),
    ]
    for statement, withdraw in moments:
        with transaction.atomic():
            round_ = start_round(pool=community.pool)
            with before_statement(lambda sql, statement=statement: statement in sql, withdraw):
                work_on_round(round_.pk)
            round_.refresh_from_db()
            assert pairs_of(round_) == {pair(*women)}
            assert (round_.pairs, round_.left_out) == (1, {"withdrawn": 2})
            assert set(Notice.objects.filter(kind="match").values_list("member", flat=True)) == {
                woman.pk for woman in women
            }
            assert round_status(member).reason == "left_out"
            connection.check_constraints()
            transaction.set_rollback(True)


@pytest.mark.django_db(transaction=True)
def test_two_beats_at_once_give_one_round_whose_deadline_counts_from_the_slot(pool):
    slot = timezone.now() - timedelta(seconds=10)
    Schedule.objects.update(next_at=slot)
    together(sweep_rounds, sweep_rounds)
    assert_published_once()
    assert len(mail.outbox) == 3
    assert Match.objects.get().deadline == slot + timedelta(hours=72)


@pytest.mark.django_db(transaction=True)
def test_two_operators_at_once_give_one_round_and_two_yeses_at_once_one_chat(pool):
    first, second = together(*[lambda: start_round(pool=pool, after=0)] * 2)
    assert first == second == start_round(pool=pool, after=0)
    assert_published_once()
    assert len(mail.outbox) == 3

    match = Match.objects.get()
    sides = [open_match_of(match.first), open_match_of(match.second)]
    together(*(lambda side=side: answer_match(side=side, answer=Answer.YES) for side in sides))
    assert Match.objects.get().is_chatting
    assert Notice.objects.filter(kind=Notice.Kind.MUTUAL).count() == 2


@pytest.mark.django_db(transaction=True)
def test_an_erasure_while_matches_are_written_waits_its_turn_and_both_succeed(pool, member):
    staff, writing = make_staff(), Event()

    def publish():
        def dawdle():
            writing.set()
            time.sleep(0.3)

        with before_statement(lambda sql: 'DELETE FROM "matching_leftout"' in sql, dawdle):
            return run_round(pool=pool)

    def erase():
        assert writing.wait(30)
        erase_for_member(admin=staff, member=member, note="")

    round_, _ = together(publish, erase)
    assert (round_.state, round_.pairs) == ("published", 1)
    assert list(Side.objects.values_list("partner", flat=True)) == [None]


@pytest.fixture
def crowd(community, monkeypatch):
    """Eighteen who may all meet, dealt into three shards."""
    monkeypatch.setattr(shards, "LARGEST_SHARD", 6)
    members = [make_member(community, seeks=["woman"]) for _ in range(18)]
    make_ready(*members)
    return members


def test_shards_are_dealt_afresh_and_keep_earlier_pairs_and_blocks_apart(community, crowd):
    for other in crowd[1:]:
        Block.objects.create(member=crowd[0], address_hash=other.address_hash, kind="listed")
    deals = set()
    for _ in range(4):
        round_ = run_round(pool=community.pool)
        deal = [set(shards.Shard(round_, n).members.values_list("pk", flat=True)) for n in range(3)]
        assert sum(map(len, deal)) == round_.eligible == 18
        assert all(any(each <= shard for shard in deal) for each in pairs_of(round_))
        deals.add(frozenset(map(frozenset, deal)))
        age_matches(days=7)
        Member.objects.update(resumed_at=timezone.now())  # or their silence would pause them
    assert len(deals) > 1
    assert Match.objects.count() > 36
    assert not crowd[0].sides.exists()


def test_a_shard_whose_worker_dies_goes_to_another_and_all_are_published_together(community, crowd):
    round_, reads = start_round(pool=community.pool), itertools.count()
    second_shard = before_statement(lambda sql: 'FROM "matching_leftout"' in sql and next(reads) == 1, die)
    with pytest.raises(Killed), second_shard:
        work_on_round(round_.pk)
    assert work_on_round(round_.pk), "the third shard is free for anybody"
    assert list(Step.objects.filter(stage="pairing", is_done=False).values_list("shard", flat=True)) == [1]
    assert not Match.objects.exists()

    let_claims_lapse()
    work_on_round(round_.pk)
    round_.refresh_from_db()
    assert (round_.state, round_.shards, round_.eligible) == ("published", 3, 18)
    assert round_.pairs == Match.objects.count() >= 18
    assert Notice.objects.count() == 18
