from datetime import datetime

from django import template

from matching.pool_time import pool_time
from members.models import Pool

register = template.Library()


@register.filter(name="pool_time")
def pool_time_or_nothing(moment: datetime | None, pool: Pool) -> str:
    return pool_time(moment, pool) if moment else ""
