"""The snapshot of a pool that every step of a round works from."""

import io
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from django.db.models import Count, Max, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from matching.maths.pairing import policy
from matching.maths.pairing.entrants import Entrants
from matching.maths.pairing.prices import estimate_prices
from matching.models.matches import Side
from matching.models.rounds import LeftOut, Round
from matching.rounds.eligibility import find_eligible, members_of, places
from matching.rounds.schedule import schedule_of
from matching.tastes.refitting import load_vectors

FORMAT = 1
RECENT = timedelta(weeks=5)


@dataclass(frozen=True)
class Snapshot:
    ids: np.ndarray
    entrants: Entrants
    prices: np.ndarray

    def pack(self) -> bytes:
        stream = io.BytesIO()
        np.savez(stream, format=FORMAT, ids=self.ids, prices=self.prices, **self.entrants.arrays())
        return stream.getvalue()

    @classmethod
    def unpack(cls, data: bytes | memoryview) -> "Snapshot":
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            arrays = dict(stored)
        if arrays.pop("format") != FORMAT:
            raise ValueError("this round was started by another release; run a new one")
        return cls(ids=arrays.pop("ids"), prices=arrays.pop("prices"), entrants=Entrants(**arrays))


def gather(round_: Round) -> tuple[Snapshot, dict[str, int]]:
    """The eligible members, and how many others each obstacle keeps out."""
    roll = find_eligible(round_)
    vectors = load_vectors(members_of(round_.pool_id))
    place = places(vectors.ids, roll.ids)
    if (place < 0).any():  # somebody left between the two queries
        roll, place = roll.only(place >= 0), place[place >= 0]
    tastes = vectors.tastes[place]
    left_out = _rounds_left_out(round_.pool_id, roll.ids)
    presence = _presence(round_.pool_id, roll.ids)
    entrants = Entrants(
        gender=roll.gender,
        seeks=roll.seeks,
        age=roll.age,
        youngest=roll.youngest,
        oldest=roll.oldest,
        faces=vectors.faces[place],
        tastes=tastes.vectors,
        slope=tastes.slope,
        offset=tastes.offset,
        floors=policy.floors(
            tastes.vectors @ vectors.mean_faces.T, schedule_of(round_.pool_id).floor, left_out
        ),
        presence=presence,
        priority=policy.priority(left_out, presence),
        barred=roll.barred_places(),
    )
    order = np.random.default_rng(round_.pk).permutation(len(entrants))
    entrants = entrants.only(order)
    return Snapshot(roll.ids[order], entrants, estimate_prices(entrants)), roll.obstacles


def _rounds_left_out(pool_id: int, ids: np.ndarray) -> np.ndarray:
    rounds = dict(LeftOut.objects.filter(member__community__pool=pool_id).values_list("member", "rounds"))
    return np.array([rounds.get(pk, 0) for pk in ids.tolist()], int)


def _presence(pool_id: int, ids: np.ndarray) -> np.ndarray:
    now = timezone.now()
    seen = dict(members_of(pool_id).values_list("pk", Coalesce("last_login", "joined_at")))
    recent = Side.objects.filter(match__round__pool=pool_id, match__deadline__gt=now - RECENT, left_at=None)
    ended = recent.filter(Q(match__deadline__lte=now) | Q(match__mutual_at__isnull=False))
    records = {}
    for pk, answered, offered, opened_at in ended.values_list("member").annotate(
        Count("answered_at"), Count("pk"), Max("opened_at")
    ):
        records[pk] = answered, offered
        if opened_at and pk in seen:
            seen[pk] = max(seen[pk], opened_at)
    rows = [(*records.get(pk, (0, 0)), (now - seen.get(pk, now)).days) for pk in ids.tolist()]
    return policy.presence(*np.array(rows).reshape(-1, 3).T)
