"""When each pool's rounds run."""

import math
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from matching.models.rounds import Schedule
from members.models import Pool

SETTINGS = ["days", "dates", "no_rounds_until", "time", "time_zone", "matches_each", "match_hours", "floor"]
MOST_DATES = 100
YEARS_AHEAD = 5


def slot_after(schedule: Schedule, moment: datetime) -> datetime | None:
    """A time that the clocks repeat is taken the first time round, and one that they skip runs late."""
    zone = ZoneInfo(schedule.time_zone)
    first = max(moment.astimezone(zone).date() - timedelta(days=1), schedule.no_rounds_until or date.min)
    soon = (first + timedelta(days=ahead) for ahead in range(10))
    days = [
        *(day for day in soon if day.weekday() in schedule.days),
        *map(date.fromisoformat, schedule.dates),
    ]
    slots = (datetime.combine(day, schedule.time, zone).astimezone(UTC) for day in days if day >= first)
    return min((slot for slot in slots if slot > moment), default=None)


def schedule_of(pool_id: int) -> Schedule:
    """A pool that has none gets the default: once a week."""
    defaults = {"next_at": lambda: slot_after(Schedule(), timezone.now())}
    return Schedule.objects.get_or_create(pool_id=pool_id, defaults=defaults)[0]


def schedule_new_pools() -> None:
    for pool_id in Pool.objects.filter(schedule=None).values_list("pk", flat=True):
        schedule_of(pool_id)


@transaction.atomic
def change_schedule(*, schedule: Schedule) -> None:
    """Store the settings. A slot that is due still runs, unless no day is left or it is a holiday."""
    _clean(schedule)
    now = timezone.now()
    due = Schedule.objects.select_for_update().get(pk=schedule.pk).next_at
    goes_on = (schedule.days or schedule.dates) and (schedule.no_rounds_until or date.min) <= _today(schedule)
    schedule.next_at = due if due and due <= now and goes_on else slot_after(schedule, now)
    schedule.save(update_fields=[*SETTINGS, "next_at"])


def _clean(schedule: Schedule) -> None:
    schedule.clean_fields(exclude=["pool", "next_at"])
    days = schedule.days
    if not (isinstance(days, list) and all(type(day) is int and day in WEEKDAYS for day in days)):
        raise ValidationError({"days": _("List the days as numbers, from 0 for Monday to 6 for Sunday.")})
    if schedule.floor is not None and math.isnan(schedule.floor):  # it passes every comparison
        raise ValidationError({"floor": _("Enter a number.")})
    schedule.days = sorted(set(days))
    clean_dates(schedule)


def clean_dates(schedule: Schedule) -> None:
    """Drop the dates that have been and gone. Refuse a new one on which no round could run."""
    today, until = _today(schedule), schedule.no_rounds_until
    stored = Schedule.objects.get(pk=schedule.pk).dates
    given = {date.fromisoformat(day) for day in schedule.dates}
    days = sorted(day for day in given if day >= today or day.isoformat() not in stored)
    too_far = _("%(date)s is too far ahead. Check its year.")
    if until and until.year > today.year + YEARS_AHEAD:
        raise ValidationError({"no_rounds_until": too_far % {"date": until}})
    if len(days) > MOST_DATES:
        raise ValidationError({"dates": _("Give at most %(most)s dates.") % {"most": MOST_DATES}})
    for day in days:
        if day < today:
            raise ValidationError({"dates": _("%(date)s has passed. Check its year.") % {"date": day}})
        if day.year > today.year + YEARS_AHEAD:
            raise ValidationError({"dates": too_far % {"date": day}})
        if until and day < until:
            message = _("%(date)s comes before %(until)s, and there are no rounds until then.")
            raise ValidationError({"dates": message % {"date": day, "until": until}})
    schedule.dates = [day.isoformat() for day in days]


def _today(schedule: Schedule) -> date:
    return timezone.localdate(timezone=ZoneInfo(schedule.time_zone))
