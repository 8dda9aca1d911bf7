"""Reads a shard's members into the arrays that pairing works on."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import chain

import numpy as np
from django.db.models import Count, Max, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from matching.maths.pairing import policy
from matching.maths.pairing.entrants import Entrants
from matching.models.matches import Side
from matching.models.rounds import LeftOut
from matching.rounds.schedule import schedule_of
from matching.rounds.seekers import find_eligible, places
from matching.rounds.shards import Shard
from matching.tastes.refitting import load_vectors
from members.blocks import blocked_pairs

RECENT = timedelta(weeks=5)


@dataclass(frozen=True)
class Gathered:
    ids: np.ndarray
    entrants: Entrants
    families: np.ndarray  # of their veils
    obstacles: dict[str, int]  # how many of the other members are kept out by each

    def only(self, members: np.ndarray) -> "Gathered":
        """As if the pool held nobody else."""
        return Gathered(self.ids[members], self.entrants.only(members), self.families[members], {})


def gather(shard: Shard) -> Gathered:
    paired_before = shard.matches.values_list("first", "second").iterator(chunk_size=50_000)
    eligible = find_eligible(shard, chain(blocked_pairs(shard.members), paired_before))
    vectors = load_vectors(shard.members)
    still_here = np.flatnonzero(np.isin(eligible.ids, vectors.ids[vectors.families >= 0]))
    ids, seekers = eligible.ids[still_here], eligible.seekers.only(still_here)
    place, schedule = places(vectors.ids, ids), schedule_of(shard.round.pool_id)
    tastes, presence = vectors.tastes[place], _presence(shard, ids)
    entrants = Entrants(
        **seekers.arrays(),
        room=policy.room(seekers, schedule.matches_each, eligible.asked[still_here]),
        faces=vectors.faces[place],
        shown=vectors.shown[place],
        tastes=tastes.vectors,
        slope=tastes.slope,
        offset=tastes.offset,
        interests=vectors.interests[place] * vectors.shared_weight**0.5,
        floors=policy.floors(tastes.vectors @ vectors.mean_faces.T, schedule.floor),
        presence=presence,
        priority=policy.priority(_rounds_left_out(shard, ids), presence),
    )
    return Gathered(ids, entrants, vectors.families[place], eligible.obstacles)


def _rounds_left_out(shard: Shard, ids: np.ndarray) -> np.ndarray:
    rounds = dict(LeftOut.objects.filter(member__in=shard.members).values_list("member", "rounds"))
    return np.array([rounds.get(pk, 0) for pk in ids.tolist()], int)


def _presence(shard: Shard, ids: np.ndarray) -> np.ndarray:
    now = timezone.now()
    seen = dict(shard.members.values_list("pk", Coalesce("last_login", "joined_at")))
    ended = Side.objects.filter(
        Q(match__deadline__lte=now) | Q(match__mutual_at__isnull=False),
        *shard.holds("member_id"),
        match__round__pool=shard.round.pool_id,
        match__deadline__gt=now - RECENT,
        left_at=None,
    )
    records = {}
    for pk, answered, offered, opened_at in ended.values_list("member").annotate(
        Count("answered_at"), Count("pk"), Max("opened_at")
    ):
        records[pk] = answered, offered
        if opened_at and pk in seen:
            seen[pk] = max(seen[pk], opened_at)
    rows = [(*records.get(pk, (0, 0)), (now - seen.get(pk, now)).days) for pk in ids.tolist()]
    return policy.presence(*np.array(rows).reshape(-1, 3).T)
