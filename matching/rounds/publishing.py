"""Turning proposals into matches: all of a round's, or none."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from uuid import uuid4

import numpy as np
from django.db import connection
from django.db.models import Max
from django.utils import timezone

from common.bulk import insert_rows
from matching.models.matches import Match, Side
from matching.models.rounds import LeftOut, Round
from matching.rounds.proposals import Proposal
from matching.rounds.schedule import schedule_of
from matching.rounds.seekers import find_eligible
from matching.rounds.shards import Shard, members_of
from members.blocks import blocked_pairs
from members.models import Member
from notifications.models import Notice
from notifications.outbox import notify, withdraw

BATCH = 5_000
ON_TIME = timedelta(hours=1)
SLOWEST_COMMIT = timedelta(minutes=5)  # a block is dated when it is made, and seen only once it commits


def publish(round_: Round, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Inside the transaction that ends the round. Returns the proposals, with the pairs that stood."""
    now = timezone.now()
    deadline = _deadline(round_, now)
    shards = [Shard(round_, number) for number in range(len(proposals))]
    written = []
    for shard, proposal in zip(shards, proposals, strict=True):
        _write_matches(round_, proposal, now, deadline)
        written.append(_recheck(shard, proposal, blocked_pairs(shard.members)))
        _record_left_out(round_, written[-1], written[-1].match_counts == 0)
    LeftOut.objects.filter(member__in=Side.objects.filter(match__round=round_).values("member")).delete()
    if connection.vendor == "postgresql":
        connection.check_constraints()  # or the commit would spend seconds on foreign keys, holding the locks

    # Members' rows are locked for this last look only. A block, pause or ban is either seen here
    # or waits, and then finds the match.
    list(
        members_of(round_.pool_id)
        .order_by("pk")
        .select_for_update(no_key=True, of=["self"])
        .values_list("pk")
    )
    stood = []
    for shard, proposal in zip(shards, written, strict=True):
        stood.append(_recheck(shard, proposal, blocked_pairs(shard.members, since=now - SLOWEST_COMMIT)))
        _record_left_out(round_, proposal, (stood[-1].match_counts == 0) & (proposal.match_counts > 0))
    return stood


def _deadline(round_: Round, now: datetime) -> datetime:
    # Counted from the slot, so that a match that ends at a later slot does not keep anyone out of it.
    start = round_.slot if round_.slot and now - round_.slot < ON_TIME else now
    return start + timedelta(hours=schedule_of(round_.pool_id).match_hours)


def _write_matches(round_: Round, proposal: Proposal, now: datetime, deadline: datetime) -> None:
    proposal = proposal.only(np.lexsort(proposal.pairs.T[::-1]))  # so that their order says nothing
    pairs, newest = proposal.pair_ids, Match.objects.aggregate(pk=Max("pk", default=0))["pk"]
    public_ids = np.array([uuid4() for _ in pairs])
    columns = {"first": pairs[:, 0], "second": pairs[:, 1], "public_id": public_ids}
    insert_rows(Match, columns, round=round_, created_at=now, deadline=deadline)
    matches = round_.matches.filter(pk__gt=newest).order_by("first_id", "second_id")
    columns = {
        "match": np.fromiter(matches.values_list("pk", flat=True), int).repeat(2),
        "member": pairs.ravel(),
        "partner": pairs[:, ::-1].ravel(),
        "family": proposal.families[proposal.pairs[:, ::-1]].ravel(),
        "predicted_rating": proposal.ratings.ravel(),
        "predicted_chance": proposal.yes_chances.ravel(),
    }
    insert_rows(Side, columns)
    notify(member_ids=np.unique(pairs).tolist(), kind=Notice.Kind.MATCH, key=str(round_.pk))


def _recheck(shard: Shard, proposal: Proposal, blocked: Iterable[tuple[int, int]]) -> Proposal:
    """Take back the matches that now break a rule."""
    standing = find_eligible(shard, blocked).allows(proposal.pair_ids)
    fallen, stood = proposal.pair_ids[~standing], proposal.only(standing)
    for some in _batches(fallen):
        pairs = set(map(tuple, some))
        theirs = shard.round.matches.filter(first__in=[first for first, _ in pairs])
        doomed = [pk for pk, *pair in theirs.values_list("pk", "first", "second") if tuple(pair) in pairs]
        Match.objects.filter(pk__in=doomed).delete()
    for some in _batches(np.setdiff1d(fallen, stood.pair_ids)):
        withdraw(member_ids=some, kind=Notice.Kind.MATCH, key=str(shard.round.pk))
    return stood


def _record_left_out(round_: Round, proposal: Proposal, left_out: np.ndarray) -> None:
    """Count another round for each of these members, unless they have left."""
    for rows in _batches(np.flatnonzero(left_out)):
        row_of = dict(zip(proposal.ids[rows].tolist(), rows, strict=True))
        LeftOut.objects.bulk_create(
            (
                LeftOut(
                    member_id=pk,
                    rounds=(rounds or 0) + 1,
                    reason=proposal.reasons[row_of[pk]].decode(),
                    narrow_span=int(proposal.narrow_spans[row_of[pk]]) or None,
                )
                for pk, rounds in Member.objects.filter(pk__in=row_of).values_list("pk", "left_out__rounds")
            ),
            update_conflicts=True,
            unique_fields=["member"],
            update_fields=["rounds", "reason", "narrow_span"],
        )
        notify(member_ids=row_of, kind=Notice.Kind.LEFT_OUT, key=str(round_.pk))


def _batches(rows: np.ndarray) -> Iterable[list]:
    return (rows[start : start + BATCH].tolist() for start in range(0, len(rows), BATCH))
