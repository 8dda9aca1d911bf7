"""How far a round's matches got, beside the field study's (Zhou, Lu and Ding 2020)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any

from django.core.cache import cache
from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils.translation import gettext_lazy as _

from matching.matches.fetching import waiting_sides
from matching.models.matches import Answer, Met, Side
from matching.models.rounds import ErasedTotals, Round
from members.models import Member

# Staff may be members too, and among fewer the totals would tell them what their matches did.
FEWEST_MATCHED = 10
PAIRS_PER_CACHED_SECOND, LONGEST_CACHED = 100, 600

Run = tuple[Round, ...]  # rounds that are counted as one

STAGES = {
    "matched": _("Matched"),
    "opened": _("Opened"),
    "answered": _("Answered"),
    "yes": _("Said yes"),
    "mutual": _("Mutual"),
    "talking": _("Talking"),
    "swapped": _("Swapped contacts"),
    "met": _("Met"),
}
# Over sides, in the order of Funnel's fields.
COUNTS = {
    "opened": Count("opened_at"),
    "answered": Count("answered_at"),
    "yes": Count("pk", filter=Q(answer=Answer.YES)),
    "mutual": Count("match__mutual_at"),
    "talking": Count("match__talking_at"),
    "swapped": Count("match__swapped_at"),
    "met": Count("pk", filter=Q(met=Met.YES)),
    "predicted_yes": Sum("predicted_chance", filter=~Q(answer=""), default=0),
}


@dataclass(frozen=True)
class Funnel:
    """A match counts twice, once for each of its members."""

    matched: int
    opened: int
    answered: int
    yes: int
    mutual: int
    talking: int
    swapped: int
    met: int | None = None  # where it was not asked, or is withheld
    predicted_yes: float = 0  # among those who answered

    def share(self, stage: str) -> float:
        return (getattr(self, stage) or 0) / max(self.matched, 1)


FIELD_STUDY = Funnel(matched=350, opened=123, answered=114, yes=103, mutual=52, talking=44, swapped=18)


def funnels_for(viewer: Member, rounds: Iterable[Round]) -> dict[Round, Funnel]:
    """Those that the viewer may see. Watching the totals of one's own round could give an answer away."""
    own, swapped = _rounds_of(viewer)
    return {
        round_: _funnel(round_, swapped)
        for round_ in rounds
        if round_.state == Round.State.PUBLISHED and round_.matched >= FEWEST_MATCHED and round_.pk not in own
    }


def latest_funnels_for(viewer: Member, rounds: QuerySet[Round], most: int) -> dict[Run, Funnel]:
    """Newest first. Rounds too small to show alone are summed, once all of their matches have run out."""
    own, swapped = _rounds_of(viewer)
    runs = [
        run
        for run in _runs(rounds.filter(state=Round.State.PUBLISHED, pairs__gt=0).order_by("pk"))
        if not any(round_.pk in own or (len(run) > 1 and round_.settled_at is None) for round_ in run)
    ]
    return {run: together([_funnel(round_, swapped) for round_ in run]) for run in runs[::-1][:most]}


def _runs(oldest_first: Iterable[Round]) -> Iterator[Run]:
    """A small round falls in one run for good. A sliding sum would show it, as the difference of two."""
    small: dict[int, list[Round]] = defaultdict(list)
    for round_ in oldest_first:
        if round_.matched >= FEWEST_MATCHED:
            yield (round_,)
            continue
        small[round_.pool_id].append(round_)
        if sum(each.matched for each in small[round_.pool_id]) >= FEWEST_MATCHED:
            yield tuple(small.pop(round_.pool_id))


def _rounds_of(viewer: Member) -> tuple[set[int], set[int]]:
    """Those in which they have an open match, and those in which they swapped contact details."""
    rounds = [waiting_sides().filter(member=viewer), viewer.sides.exclude(match__swapped_at=None)]
    own, swapped = (set(sides.values_list("match__round", flat=True)) for sides in rounds)
    return own, swapped


def _funnel(round_: Round, swapped: set[int]) -> Funnel:
    """A large round's is slow to count, and may be some minutes old."""
    key = f"funnel:{round_.pk}"
    if not (counts := cache.get(key)):
        counts = asdict(_count(round_))
        cache.set(key, counts, min(round_.pairs // PAIRS_PER_CACHED_SECOND, LONGEST_CACHED))
    # So few get as far as meeting that the total would tell one of them what their match said.
    return Funnel(**counts | ({"met": None} if round_.pk in swapped else {}))


def _count(round_: Round) -> Funnel:
    # In one query, so that a member who is being erased is counted exactly once.
    present = Side.objects.filter(match__round=round_).values("match__round").annotate(**COUNTS)
    erased = ErasedTotals.objects.filter(round=round_)
    parts = present.values_list(*COUNTS).union(erased.values_list(*COUNTS), all=True)
    return together([Funnel(2 * round_.pairs, 0, 0, 0, 0, 0, 0, 0), *(Funnel(0, *part) for part in parts)])


def keep_in_totals(*, member: Member) -> None:
    """Ahead of erasure. A total that dropped would be untrue, and would show what the member answered."""
    by_round = member.sides.values("match__round").annotate(**COUNTS).order_by("match__round")
    for round_id, *counts in by_round.values_list("match__round", *COUNTS):
        ErasedTotals.objects.get_or_create(round_id=round_id)
        added = {name: F(name) + count for name, count in zip(COUNTS, counts, strict=True)}
        ErasedTotals.objects.filter(round=round_id).update(**added)


def together(funnels: Sequence[Funnel]) -> Funnel:
    columns = zip(*map(astuple, funnels), strict=True)
    sums: list[Any] = [None if None in column else sum(column) for column in columns]
    return Funnel(*sums)
