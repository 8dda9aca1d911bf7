"""Keeps mail within the provider's quota, with a part of it saved for codes."""

import math
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from notifications.models import Channel, Handover, Notice

KEPT_FOR_CODES = 0.2
ASSUMED_PER_MAIL = timedelta(seconds=1)
RESTING = "notifications:resting"


def has_room(*, for_code: bool) -> bool:
    """All mail counts towards both limits, so the more codes there are, the less else goes."""
    if not for_code and cache.get(RESTING):
        return False
    return all(
        _used(period) < (most if for_code else _less_reserve(most))
        for period, most in settings.MAIL_QUOTA.items()
    )


def count_one() -> Handover | None:
    """Counted before it goes, as several may be on their way. Delete it if the mail does not go."""
    return Handover.objects.create() if settings.MAIL_QUOTA else None


def rest(wait: timedelta) -> None:
    """The provider says that the quota is spent. Codes keep trying, and so get whatever comes free first."""
    cache.set(RESTING, True, math.ceil(wait.total_seconds()))


def forget_old_handovers() -> None:
    Handover.objects.filter(at__lt=timezone.now() - timedelta(days=1)).delete()


def time_to_send(mails: int) -> timedelta:
    """For a round's mail that joined the outbox now, if no codes were asked for meanwhile."""
    if settings.MAIL_QUOTA:
        mails += Notice.objects.filter(state=Notice.State.WAITING, channel=Channel.MAIL).count()
    times = [mails * ASSUMED_PER_MAIL]
    for period, most in settings.MAIL_QUOTA.items():
        each = _less_reserve(most)
        left_over = mails - max(each - _used(period), 0)
        times.append(period * math.ceil(left_over / each))
    return max(times)


def describe_mailing(mails: int) -> str:
    now, takes = timezone.now(), max(time_to_send(mails), timedelta(minutes=1))
    figures = {"mails": f"{mails:,}", "time": timeuntil(now + takes, now)}
    how_long = ngettext(
        "Up to %(mails)s mail will go out, in about %(time)s.",
        "Up to %(mails)s mails will go out, in about %(time)s.",
        mails,
    )
    if settings.MAIL_QUOTA:
        basis = _("That allows a second for each, and keeps within the mail quota less the part for codes.")
    else:
        basis = _("That allows a second for each. If your provider has a quota, state it in MKQ_MAIL_QUOTA.")
    return f"{how_long % figures} {basis}"


def _used(period: timedelta) -> int:
    return Handover.objects.filter(at__gt=timezone.now() - period).count()


def _less_reserve(most: int) -> int:
    return max(most - math.ceil(most * KEPT_FOR_CODES), 1)
