"""Turning pairs into matches: all of a round's, or none."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.utils import timezone

from matching.models.matches import Match, Side
from matching.models.rounds import LeftOut, Round
from matching.rounds.eligibility import find_eligible, members_of, places
from matching.rounds.schedule import schedule_of
from matching.tastes.refitting import load_vectors
from members.models import Member
from notifications.models import Notice
from notifications.outbox import notify, withdraw

BATCH = 5_000
ON_TIME = timedelta(hours=1)


@dataclass(frozen=True)
class Offers:
    """Matches that are ready to be written. Each array has a row per pair and a column per side."""

    ids: np.ndarray  # the lower first
    ratings: np.ndarray
    chances: np.ndarray
    families: np.ndarray  # of the other side


def prepare_offers(round_: Round, pairs: np.ndarray) -> Offers:
    """The slow part of publishing, done before any lock is taken. `pairs` are member ids."""
    roll = find_eligible(round_)
    vectors = load_vectors(members_of(round_.pool_id))
    pairs = np.sort(pairs[roll.allows(pairs) & np.isin(pairs, vectors.ids).all(axis=1)])
    viewers, shown = pairs.ravel(), pairs[:, ::-1].ravel()
    tastes = vectors.tastes[places(vectors.ids, viewers)]
    ratings = np.einsum("id,id->i", tastes.vectors, vectors.faces[places(vectors.ids, shown)])
    families = vectors.families[places(vectors.ids, shown)].reshape(-1, 2)
    drawn = (families >= 0).all(axis=1)
    return Offers(
        pairs[drawn],
        ratings.reshape(-1, 2)[drawn],
        tastes.chance(ratings).reshape(-1, 2)[drawn],
        families[drawn],
    )


def write_matches(round_: Round, offers: Offers) -> np.ndarray:
    """Inside the transaction that ends the round. Returns the pairs that stood."""
    now = timezone.now()
    deadline = _deadline(round_, now)
    for start in range(0, len(offers.ids), BATCH):
        _write_batch(round_, offers, slice(start, start + BATCH), now, deadline)
    notify(member_ids=offers.ids.ravel().tolist(), kind=Notice.Kind.MATCH, key=str(round_.pk))

    # Checked last, so that members' rows are locked for a moment only. A block, pause, ban or erasure
    # is either seen here or waits, and then finds the match.
    sides = Side.objects.filter(match__round=round_)
    matched = Member.objects.filter(pk__in=sides.values("member")).order_by("pk")
    list(matched.select_for_update(no_key=True).values_list("pk"))
    standing = find_eligible(round_).allows(offers.ids)
    fallen = offers.ids[~standing]
    for start in range(0, len(fallen), BATCH):
        some = fallen[start : start + BATCH].ravel().tolist()
        round_.matches.filter(first__in=some).delete()
        withdraw(member_ids=some, kind=Notice.Kind.MATCH, key=str(round_.pk))
    LeftOut.objects.filter(member__in=sides.values("member")).delete()
    return offers.ids[standing]


def _deadline(round_: Round, now: datetime) -> datetime:
    # Counted from the slot, so that a match that ends at a later slot does not keep anyone out of it.
    start = round_.slot if round_.slot and now - round_.slot < ON_TIME else now
    return start + timedelta(hours=schedule_of(round_.pool_id).match_hours)


def _write_batch(round_: Round, offers: Offers, batch: slice, now: datetime, deadline: datetime) -> None:
    pairs = offers.ids[batch].tolist()
    matches = Match.objects.bulk_create(
        Match(round_id=round_.pk, first_id=first, second_id=second, created_at=now, deadline=deadline)
        for first, second in pairs
    )
    predictions = (
        offers.ratings[batch].tolist(),
        offers.chances[batch].tolist(),
        offers.families[batch].tolist(),
    )
    Side.objects.bulk_create(
        Side(
            match_id=match.pk,
            member_id=pair[side],
            partner_id=pair[1 - side],
            family=families[side],
            predicted_rating=ratings[side],
            predicted_chance=chances[side],
        )
        for match, pair, ratings, chances, families in zip(matches, pairs, *predictions, strict=True)
        for side in (0, 1)
    )


def record_left_out(narrow_spans: dict[int, int | None]) -> None:
    """Count another round for each of these members, by id, unless they have left."""
    ids = sorted(narrow_spans)
    for start in range(0, len(ids), BATCH):
        members = Member.objects.filter(pk__in=ids[start : start + BATCH]).order_by("pk")
        before = members.select_for_update(no_key=True, of=["self"]).values_list("pk", "left_out__rounds")
        LeftOut.objects.bulk_create(
            (
                LeftOut(member_id=pk, rounds=(rounds or 0) + 1, narrow_span=narrow_spans[pk])
                for pk, rounds in before
            ),
            update_conflicts=True,
            unique_fields=["member"],
            update_fields=["rounds", "narrow_span"],
        )
