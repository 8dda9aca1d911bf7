"""Starting rounds, and sharing their steps among workers.

A claim on a step only saves work. What makes a step count once is the transaction that marks it done.
"""

import logging
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from celery import shared_task
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from matching.models.rounds import Round, Schedule, Step
from matching.rounds.schedule import schedule_new_pools, schedule_of, slot_after
from matching.rounds.shards import members_of
from members.models import Member, Pool

logger = logging.getLogger(__name__)
State = Round.State

ATTEMPTS = 8
CLAIM, CLAIM_PER_MEMBER = timedelta(seconds=20), timedelta(milliseconds=3)
RETRY_AFTER = timedelta(seconds=15)


@transaction.atomic
def start_round(
    *, pool: Pool, is_preview: bool = False, slot: datetime | None = None, after: int | None = None
) -> Round:
    """Queue a round, or return the one that is under way.

    `after` is the id of the newest round that the operator has seen. One started since then is returned too,
    so that two who press the button together get one round, however quickly it ends.
    """
    _lock_schedule(pool.pk)
    rounds = pool.rounds.filter(is_preview=is_preview)
    newer = rounds.none() if after is None else rounds.filter(pk__gt=after).exclude(state=State.FAILED)
    same_slot = rounds.filter(slot=slot) if slot else rounds.none()
    if started := (rounds.filter(state__in=Round.UNDER_WAY) | newer | same_slot).last():
        return started
    round_ = Round.objects.create(pool=pool, is_preview=is_preview, slot=slot, state=State.GATHERING)
    Step.objects.create(round=round_, stage=State.GATHERING)
    advance_round.delay_on_commit(round_.pk)
    return round_


def run_round(*, pool: Pool, is_preview: bool = False) -> Round:
    """Start a round and see it to its end, with or without the help of workers."""
    round_ = start_round(pool=pool, is_preview=is_preview)
    while round_.is_under_way:
        if not work_on_round(round_.pk):
            time.sleep(0.2)
        round_.refresh_from_db()
    return round_


def start_due_rounds() -> None:
    """However many slots a pool has missed, it gets one round."""
    schedule_new_pools()
    for pool in Pool.objects.filter(schedule__next_at__lte=timezone.now()):
        with transaction.atomic():
            schedule, now = _lock_schedule(pool.pk), timezone.now()
            if schedule.next_at and schedule.next_at <= now:
                start_round(pool=pool, slot=schedule.next_at)
                schedule.next_at = slot_after(schedule, now)
                schedule.save(update_fields=["next_at"])


def wake_stalled_rounds() -> None:
    for round_id in set(_claimable().values_list("round", flat=True)):
        advance_round.delay_on_commit(round_id)


@shared_task
def advance_round(round_id: int) -> None:
    """Stands here rather than among the timers of tasks.py, because the work queues more of itself."""
    work_on_round(round_id)


def work_on_round(round_id: int) -> bool:
    """Do the round's steps until none is free. Returns whether there was any."""
    from matching.rounds import stages  # SciPy: not for the web process's start-up

    worked = False
    while step := _claim(round_id):
        worked, round_ = True, Round.objects.get(pk=round_id)
        try:
            if step.attempts > ATTEMPTS:
                logger.error("%s failed: %s was tried %d times", round_, step, ATTEMPTS)
                _complete(step, lambda: stages.end_round(round_, State.FAILED))  # noqa: B023
            elif step.stage == State.GATHERING:
                _complete(step, stages.deal_shards(round_))
            elif step.stage == State.PAIRING:
                _complete(step, stages.pair_shard(round_, step))
            else:
                _complete(step, stages.publish_shards(round_))
        except Exception:
            # If the step has gone, a quicker worker has ended the round under this one.
            if Step.objects.filter(pk=step.pk).update(claimed_until=timezone.now() + RETRY_AFTER):
                raise
    return worked


def wait_for_publishing(*, member: Member) -> None:
    """Take turns with a round that is writing matches which name the member. Call it ahead of their lock."""
    under_way = Round.objects.filter(state__in=Round.UNDER_WAY, pool__communities=member.community_id or 0)
    list(under_way.filter(is_preview=False).select_for_update(no_key=True, of=["self"]).values_list("pk"))


def _claimable() -> QuerySet[Step]:
    return Step.objects.filter(stage=F("round__state"), is_done=False, claimed_until__lte=timezone.now())


def _claim(round_id: int) -> Step | None:
    for step in _claimable().filter(round=round_id).select_related("round").defer("result").order_by("shard"):
        step.attempts += 1
        # Longer each time, in case the last worker was slow rather than dead.
        lasts = step.attempts * (CLAIM + CLAIM_PER_MEMBER * members_of(step.round.pool_id).count())
        unclaimed = Step.objects.filter(pk=step.pk, attempts=step.attempts - 1, is_done=False)
        if unclaimed.update(attempts=step.attempts, claimed_until=timezone.now() + lasts):
            return step
    return None


@transaction.atomic
def _complete(step: Step, write: Callable[[], None]) -> None:
    # Workers take turns here, so the one that finishes a stage's last shard knows that it did.
    round_ = Round.objects.select_for_update(no_key=True).get(pk=step.round_id)
    if not Step.objects.filter(pk=step.pk, is_done=False).update(is_done=True):
        return
    write()
    waiting = list(round_.steps.filter(is_done=False).values_list("stage", flat=True))
    if waiting and step.stage not in waiting:
        round_.state = next(stage for stage in Round.UNDER_WAY if stage in waiting)
        round_.save(update_fields=["state"])
        for _ in range(waiting.count(round_.state) - 1):  # this worker carries on too
            advance_round.delay_on_commit(round_.pk)


def _lock_schedule(pool_id: int) -> Schedule:
    return Schedule.objects.select_for_update().get(pk=schedule_of(pool_id).pk)
