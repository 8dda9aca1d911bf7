"""Rate limits on what a member does."""

import time
from datetime import timedelta
from typing import Protocol
from uuid import UUID

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils.timesince import timeuntil
from django.utils.timezone import now
from django.utils.translation import gettext as _


class TooOften(ValidationError):
    """A page shows it like any other refusal; the API answers 429."""


class Limited(Protocol):
    @property
    def public_id(self) -> UUID: ...


def limit(member: Limited, action: str, *, times: int, per: timedelta) -> None:
    """Count one `action`, and refuse it if the current period has had its share."""
    period, elapsed = divmod(time.time(), per.total_seconds())
    key = f"limit:{action}:{member.public_id}:{period:.0f}"
    count = 1 if cache.add(key, 1, timeout=per.total_seconds()) else cache.incr(key)
    if count > times:
        wait = timeuntil(now() + per - timedelta(seconds=elapsed) + timedelta(minutes=1), depth=1)
        raise TooOften(_("That’s a lot at once. Try again in %(wait)s.") % {"wait": wait}, code="too_often")
