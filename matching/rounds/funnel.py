"""How far a round's matches got, beside the field study's (Zhou, Lu and Ding 2020)."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass

from django.core.cache import cache
from django.db.models import Count, F, Q, Sum
from django.utils.translation import gettext_lazy as _

from matching.matches.fetching import waiting_sides
from matching.models.matches import Answer, Side
from matching.models.rounds import ErasedTotals, Round
from members.models import Member

# Staff may be members too, and in a smaller round the totals would tell them what their match did.
FEWEST_PAIRS = 5
PAIRS_PER_CACHED_SECOND, LONGEST_CACHED = 100, 600

STAGES = {
    "matched": _("Matched"),
    "opened": _("Opened"),
    "answered": _("Answered"),
    "yes": _("Said yes"),
    "mutual": _("Mutual"),
    "talking": _("Talking"),
    "swapped": _("Swapped contacts"),
}
# Over sides, in the order of Funnel's fields.
COUNTS = {
    "opened": Count("opened_at"),
    "answered": Count("answered_at"),
    "yes": Count("pk", filter=Q(answer=Answer.YES)),
    "mutual": Count("match__mutual_at"),
    "talking": Count("match__talking_at"),
    "swapped": Count("match__swapped_at"),
    "predicted_yes": Sum("predicted_chance", filter=~Q(answer=""), default=0),
}


@dataclass(frozen=True)
class Funnel:
    """Counts of members, so a mutual pair counts twice."""

    matched: int
    opened: int
    answered: int
    yes: int
    mutual: int
    talking: int
    swapped: int
    predicted_yes: float = 0  # among those who answered

    def share(self, stage: str) -> float:
        return getattr(self, stage) / max(self.matched, 1)


FIELD_STUDY = Funnel(matched=350, opened=123, answered=114, yes=103, mutual=52, talking=44, swapped=18)


def funnels_for(viewer: Member, rounds: Iterable[Round]) -> dict[Round, Funnel]:
    """Those that the viewer may see. Watching the totals of one's own round could give an answer away."""
    own = set(waiting_sides().filter(member=viewer).values_list("match__round", flat=True))
    return {
        round_: _funnel(round_)
        for round_ in rounds
        if round_.state == Round.State.PUBLISHED and round_.pairs >= FEWEST_PAIRS and round_.pk not in own
    }


def _funnel(round_: Round) -> Funnel:
    """A large round's is slow to count, and may be some minutes old."""
    key = f"funnel:{round_.pk}"
    if not (counts := cache.get(key)):
        counts = asdict(_count(round_))
        cache.set(key, counts, min(round_.pairs // PAIRS_PER_CACHED_SECOND, LONGEST_CACHED))
    return Funnel(**counts)


def _count(round_: Round) -> Funnel:
    # In one query, so that a member who is being erased is counted exactly once.
    present = Side.objects.filter(match__round=round_).values("match__round").annotate(**COUNTS)
    erased = ErasedTotals.objects.filter(round=round_)
    parts = present.values_list(*COUNTS).union(erased.values_list(*COUNTS), all=True)
    return together([Funnel(2 * round_.pairs, 0, 0, 0, 0, 0, 0), *(Funnel(0, *part) for part in parts)])


def keep_in_totals(*, member: Member) -> None:
    """Ahead of erasure. A total that dropped would be untrue, and would show what the member answered."""
    by_round = member.sides.values("match__round").annotate(**COUNTS).order_by("match__round")
    for round_id, *counts in by_round.values_list("match__round", *COUNTS):
        ErasedTotals.objects.get_or_create(round_id=round_id)
        added = {name: F(name) + count for name, count in zip(COUNTS, counts, strict=True)}
        ErasedTotals.objects.filter(round=round_id).update(**added)


def together(funnels: Sequence[Funnel]) -> Funnel:
    return Funnel(*map(sum, zip(*map(astuple, funnels), strict=True)))
