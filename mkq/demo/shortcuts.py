"""Ratings and matches that no member or round made, for the demo, the tests and the benchmarks."""

from collections.abc import Sequence

import numpy as np
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import Count, F, OuterRef, Subquery
from django.utils import timezone
from numpy.typing import NDArray

from matching.models.rounds import Round
from matching.models.tastes import Rating, Taste
from matching.rounds.figures import fill_in_figures
from matching.rounds.gathering import gather
from matching.rounds.proposals import Proposal
from matching.rounds.publishing import publish
from matching.rounds.seekers import places
from matching.rounds.shards import Shard
from members.models import Member, Pool

INSERT = "INSERT INTO matching_rating (member_id, card_id, value, is_check) VALUES"


def store_ratings(
    *, member_ids: NDArray, card_ids: NDArray, values: NDArray, checks: NDArray | bool = False
) -> None:
    """Store many simulated members' ratings, from parallel arrays. Call `refit_tastes` next."""
    members, inverse = np.unique(member_ids, return_inverse=True)
    counted = (
        Rating.objects.filter(member=OuterRef("pk")).values("member").annotate(n=Count("pk")).values("n")
    )
    table = np.column_stack(np.broadcast_arrays(member_ids, card_ids, values, checks)).astype(int)
    # Whole numbers written into the statement: many times faster than a model instance for each.
    for first in range(0, len(members), 500):
        block = members[first : first + 500].tolist()
        rows = table[(first <= inverse) & (inverse < first + 500)].tolist()
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                INSERT + ",".join(f"({m},{card},{value},{bool(check)})" for m, card, value, check in rows)
            )
            Taste.objects.bulk_create([Taste(pk=pk) for pk in block], ignore_conflicts=True)
            Taste.objects.filter(pk__in=block).update(
                ratings=Subquery(counted), revision=F("revision") + Subquery(counted)
            )


@transaction.atomic
def publish_pairs(*, pool: Pool, pairs: Sequence[tuple[Member, Member]]) -> Round:
    """A round of given pairs, among those members alone. They have to keep every rule but the floor."""
    round_ = Round.objects.create(pool=pool, state=Round.State.PUBLISHED, finished_at=timezone.now())
    gathered = gather(Shard(round_))
    ids = np.sort(np.array([(one.pk, other.pk) for one, other in pairs], int).reshape(-1, 2))
    if len(np.unique(ids, axis=0)) < len(ids):
        raise ValidationError("Two members can be paired once only.", code="twice")
    placed = places(gathered.ids, ids)
    if (placed < 0).any() or not gathered.entrants.may_meet(*placed.T).all():
        raise ValidationError("The rules of a round do not allow one of these pairs.", code="barred")
    gathered = gathered.only(np.unique(placed))
    fill_in_figures(round_, publish(round_, [Proposal.of(gathered, places(gathered.ids, ids))]))
    round_.save()
    return round_
