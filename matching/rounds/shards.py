"""A large pool is dealt, afresh for each round, into shards that are paired apart."""

from dataclasses import dataclass
from math import ceil
from random import Random

from django.db.models import F, QuerySet
from django.db.models.lookups import Exact

from matching.models.matches import Match
from matching.models.rounds import Round
from members.models import Member

LARGEST_SHARD = 100_000
PRIME = 2**31 - 1


def members_of(pool_id: int) -> QuerySet[Member]:
    return Member.objects.filter(community__pool=pool_id)


def count_shards(pool_id: int) -> int:
    return max(1, ceil(members_of(pool_id).count() / LARGEST_SHARD))


@dataclass(frozen=True)
class Shard:
    round: Round
    number: int = 0

    def holds(self, member: str) -> list[Exact]:
        """The filters for rows whose field `member` names somebody in this shard."""
        if self.round.shards == 1:
            return []
        # Squared, or members whose ids are near each other would be dealt in a regular pattern.
        shuffled = F(member) * Random(self.round.pk).randrange(1, PRIME) % PRIME
        return [Exact(shuffled * shuffled % PRIME % self.round.shards, self.number)]

    @property
    def members(self) -> QuerySet[Member]:
        return members_of(self.round.pool_id).filter(*self.holds("pk"))

    @property
    def matches(self) -> QuerySet[Match]:
        """Between two of its members, from any round."""
        in_pool = Match.objects.filter(first__community__pool=self.round.pool_id, second__isnull=False)
        return in_pool.filter(*self.holds("first_id"), *self.holds("second_id"))
