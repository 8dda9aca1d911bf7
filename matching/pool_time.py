"""A moment as staff read it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from matching.models.rounds import default_time_zone
from members.models import Pool


def pool_time(moment: datetime, pool: Pool) -> str:
    """As staff read it: by the clock of the pool's schedule, which is named, since "CST" is several."""
    zone = pool.schedule.time_zone if hasattr(pool, "schedule") else default_time_zone()
    when = date_format(moment.astimezone(ZoneInfo(zone)), _("D j M Y, H:i"))
    return f"{when} ({zone})"
