"""How far people got on their way to a first round, by the day on which they signed up."""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from django.core.cache import cache
from django.db.models import Count, Exists, OuterRef, Q
from django.db.models.functions import TruncDate
from django.utils.translation import gettext_lazy as _

from matching.models.rounds import default_time_zone
from matching.rounds.schedule import schedule_of
from matching.tastes.ratings import ENOUGH_RATINGS
from members.models import Consent, Member, Pool

MEMBERS_PER_CACHED_SECOND, LONGEST_CACHED = 1_000, 600
DAYS_SHOWN = 21

CONFIRMED = Q(confirmed_at__isnull=False)
DESCRIBED = CONFIRMED & Q(birth_date__isnull=False)
DRAWN = DESCRIBED & Q(contour__isnull=False)
READY = DRAWN & Q(taste__ratings__gte=ENOUGH_RATINGS)
# Each takes in all those after it.
STEPS: dict[str, tuple[Any, Any]] = {
    "signed_up": (_("Signed up"), Q()),
    "confirmed": (_("Confirmed their address"), CONFIRMED),
    "consented": (
        _("Consented"),
        DESCRIBED | (CONFIRMED & Exists(Consent.objects.filter(member=OuterRef("pk")))),
    ),
    "profile": (_("Gave the basics"), DESCRIBED),
    "contour": (_("Kept a contour"), DRAWN),
    "ready": (_("Rated ten"), READY),
}


@dataclass(frozen=True)
class Joining:
    steps: list[str]
    days: list[tuple[date, list[int]]]  # newest first, with how many reached each step
    time_zone: str

    @property
    def latest_days(self) -> list[tuple[date, list[int]]]:
        return self.days[:DAYS_SHOWN]

    @property
    def totals(self) -> list[tuple[Any, int]]:
        return [
            (STEPS[step][0], sum(row[at] for _day, row in self.days)) for at, step in enumerate(self.steps)
        ]

    @property
    def stopped(self) -> list[int]:
        """How many reached each step and went no further. Nobody stops at the last."""
        return [*(here - onward for (_label, here), (_next, onward) in pairwise(self.totals)), 0]


def joining_for(viewer: Member, pool: Pool | None) -> Joining:
    # Only a free address adds a sign-up, so whoever watched that count could try a classmate's.
    steps = [step for step in STEPS if step != "signed_up" or viewer.has_perm("members.view_member")]
    zone = schedule_of(pool.pk).time_zone if pool else default_time_zone()
    days = [(row["day"], [row[f"n_{step}"] for step in steps]) for row in _counted(pool, zone)]
    return Joining(steps, [(day, row) for day, row in days if any(row)], zone)


def _counted(pool: Pool | None, zone: str) -> list[Any]:
    """A large site's are slow to count, and may be some minutes old."""
    key = f"joining:{pool and pool.pk}:{zone}"
    if (rows := cache.get(key)) is None:
        members = (
            Member.objects.filter(community__pool=pool) if pool else Member.objects.exclude(community=None)
        )
        counts = {
            f"n_{step}": Count("pk", filter=reached or None) for step, (_label, reached) in STEPS.items()
        }
        by_day = members.values(day=TruncDate("joined_at", tzinfo=ZoneInfo(zone)))
        rows = list(by_day.annotate(**counts).order_by("-day"))
        everybody = sum(row["n_signed_up"] for row in rows)
        cache.set(key, rows, min(everybody // MEMBERS_PER_CACHED_SECOND, LONGEST_CACHED))
    return rows
