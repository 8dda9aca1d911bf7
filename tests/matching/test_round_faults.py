"""Whatever happens to its workers, a round publishes once, and only what the rules allow."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from threading import Barrier

import pytest
from django.core import mail
from django.db import connection, transaction
from django.utils import timezone

from matching.matches.answers import answer_match
from matching.matches.fetching import open_match_of
from matching.models.matches import Answer, Match, Side
from matching.models.rounds import LeftOut, Round, Schedule, Step
from matching.rounds.running import ATTEMPTS, advance_round, run_round, start_round, work_on_round
from matching.rounds.status import round_status
from matching.rounds.tasks import sweep_rounds
from members.models import Block, Member
from notifications.models import Notice
from tests.factories import make_member
from tests.matching.pools import make_ready, pair, pairs_of


class Killed(BaseException):
    """Passes every handler, so that nothing is tidied up but what the database rolls back."""


@pytest.fixture
def pool(community, member, partner, outsider):
    make_ready(member, partner, outsider)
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
    assert (round_.state, round_.pairs, round_.left_out) == ("published", 1, {"no_partner": 1})
    assert (Match.objects.count(), Side.objects.count(), Notice.objects.count()) == (1, 2, 2)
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
    assert len(recovered_from) == 4  # before and during each of its two steps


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
    assert len(mail.outbox) == 2


@pytest.mark.parametrize("reading", ["matching_leftout", "matching_prior"], ids=["gathering", "loading"])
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
    # After the snapshot is taken, and at the last moment, when the veils have been drawn.
    for table, withdraw in itertools.product(["matching_step", "matching_match"], withdrawals):
        with transaction.atomic():
            round_ = start_round(pool=community.pool)
            with before_statement(lambda sql, table=table: f'INTO "{table}"' in sql, withdraw):
                work_on_round(round_.pk)
            round_.refresh_from_db()
            assert pairs_of(round_) == {pair(*women)}
            assert (round_.pairs, round_.left_out) == (1, {"withdrawn": 2})
            assert set(Notice.objects.values_list("member", flat=True)) == {woman.pk for woman in women}
            assert round_status(member).reason == "left_out"
            connection.check_constraints()
            transaction.set_rollback(True)


@pytest.mark.django_db(transaction=True)
def test_two_beats_at_once_give_one_round_whose_deadline_counts_from_the_slot(pool):
    slot = timezone.now() - timedelta(seconds=10)
    Schedule.objects.update(next_at=slot)
    together(sweep_rounds, sweep_rounds)
    assert_published_once()
    assert len(mail.outbox) == 2
    assert Match.objects.get().deadline == slot + timedelta(hours=72)


@pytest.mark.django_db(transaction=True)
def test_two_operators_at_once_give_one_round_and_two_yeses_at_once_one_chat(pool):
    first, second = together(*[lambda: start_round(pool=pool, after=0)] * 2)
    assert first == second == start_round(pool=pool, after=0)
    assert_published_once()
    assert len(mail.outbox) == 2

    match = Match.objects.get()
    sides = [open_match_of(match.first), open_match_of(match.second)]
    together(*(lambda side=side: answer_match(side=side, answer=Answer.YES) for side in sides))
    assert Match.objects.get().is_chatting
    assert Notice.objects.filter(kind=Notice.Kind.MUTUAL).count() == 2
