"""When each pool's rounds run."""

import math
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from matching.models.rounds import Schedule
from members.models import Pool

SETTINGS = ["days", "time", "time_zone", "matches_each", "match_hours", "floor"]


def slot_after(schedule: Schedule, moment: datetime) -> datetime | None:
    """A time that the clocks repeat is taken the first time round, and one that they skip runs late."""
    zone = ZoneInfo(schedule.time_zone)
    days = (moment.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(-1, 9))
    slots = (
        datetime.combine(day, schedule.time, zone).astimezone(UTC)
        for day in days
        if day.weekday() in schedule.days
    )
    return next((slot for slot in slots if slot > moment), None)


def schedule_of(pool_id: int) -> Schedule:
    """A pool that has none gets the default: once a week."""
    defaults = {"next_at": lambda: slot_after(Schedule(), timezone.now())}
    return Schedule.objects.get_or_create(pool_id=pool_id, defaults=defaults)[0]


def schedule_new_pools() -> None:
    for pool_id in Pool.objects.filter(schedule=None).values_list("pk", flat=True):
        schedule_of(pool_id)


@transaction.atomic
def change_schedule(*, schedule: Schedule) -> None:
    """Store the settings. A slot that is already due still runs, unless no day is left."""
    _clean(schedule)
    now = timezone.now()
    due = Schedule.objects.select_for_update().get(pk=schedule.pk).next_at
    schedule.next_at = due if due and due <= now and schedule.days else slot_after(schedule, now)
    schedule.save(update_fields=[*SETTINGS, "next_at"])


def _clean(schedule: Schedule) -> None:
    schedule.clean_fields(exclude=["pool", "next_at"])
    days = schedule.days
    if not (isinstance(days, list) and all(type(day) is int and day in WEEKDAYS for day in days)):
        raise ValidationError({"days": _("List the days as numbers, from 0 for Monday to 6 for Sunday.")})
    if schedule.floor is not None and math.isnan(schedule.floor):  # it passes every comparison
        raise ValidationError({"floor": _("Enter a number.")})
    schedule.days = sorted(set(days))
