"""What the landing page and the poster tell anybody who asks."""

from dataclasses import dataclass
from datetime import datetime

from django.core.cache import cache
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from matching.models.rounds import Schedule
from members.models import Community, Member
from organiser.site import site_settings

STEP = 50


@dataclass(frozen=True)
class NextRound:
    at: datetime
    time_zone: str
    pool: str  # named only if there are several, which may keep other times


def next_round() -> NextRound | None:
    in_use = Schedule.objects.filter(Exists(Community.objects.filter(pool=OuterRef("pool"))))
    soonest = list(in_use.select_related("pool").order_by(F("next_at").asc(nulls_last=True))[:2])
    if not (soonest and (at := soonest[0].next_at)):
        return None
    return NextRound(at, soonest[0].time_zone, soonest[0].pool.name if len(soonest) > 1 else "")


def joined() -> int:
    """It moves only on the hour and in large steps, so that nobody can watch it tick as a friend joins."""
    if not site_settings().shows_count:
        return 0
    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    members = Member.objects.filter(confirmed_at__lt=hour).exclude(community=None)
    return rounded(cache.get_or_set(f"joined:{hour:%j%H}", members.count, 60 * 60) or 0)


def rounded(count: int) -> int:
    """Down, to a multiple of STEP and to two significant digits."""
    return count - count % max(STEP, 10 ** (len(str(count)) - 2))
