"""Accounts that nobody visits are warned, and then erased."""

from contextlib import suppress
from datetime import UTC, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from members.models import Member
from members.models.member import utc_today
from notifications.models import Channel, Notice
from notifications.outbox import notify
from organiser.site import site_settings
from safety.erasure import erase_account

WARNING = timedelta(days=30)
# A warning that was not acted on in time is given again: the site may have been down, or restored.
WARNING_LAPSES = WARNING + timedelta(days=7)
MOST_A_SWEEP = 200


def dormant() -> QuerySet[Member]:
    """Those who are within a warning's time of erasure, or past it."""
    if (days := site_settings().dormant_after_days) is None:
        return Member.objects.none()
    since = utc_today() - timedelta(days=days) + WARNING
    members = Member.objects.filter(last_seen_on__lt=since, confirmed_at__isnull=False, is_demo=False)
    # An app's login is no visit until the app asks for something.
    members = members.exclude(last_login__gt=timezone.now() - timedelta(days=days) + WARNING)
    # The admin who was here last stays, and so the site keeps one.
    kept = Member.objects.admins().order_by("-last_seen_on", "pk").values("pk")[:1]
    return members.exclude(pk__in=kept)


def sweep() -> None:
    now = timezone.now()
    warned = Member.objects.filter(warned_at__isnull=False)
    warned.exclude(pk__in=dormant().filter(warned_at__gt=now - WARNING_LAPSES)).update(warned_at=None)
    _warn()
    due = dormant().filter(warned_at__lte=now - WARNING)
    for member in due.order_by("pk")[:MOST_A_SWEEP]:
        with suppress(ValidationError):  # they have just become the only admin
            erase_account(member=member, only_among=due)


@transaction.atomic
def _warn() -> None:
    """The 30 days start once the mail server has taken the warning, and not if it was only printed."""
    now = timezone.now()
    warnings = Notice.objects.alias(day=TruncDate("created_at", tzinfo=UTC)).filter(
        member=OuterRef("pk"),
        kind=Notice.Kind.DORMANT,
        channel=Channel.MAIL,
        day__gt=OuterRef("last_seen_on"),
    )
    recent = warnings.filter(created_at__gt=now - WARNING)
    unwarned = dormant().filter(warned_at=None)
    unwarned.filter(Exists(recent.filter(state=Notice.State.SENT))).update(warned_at=now)
    # One that failed is tried again after a month.
    untold = unwarned.exclude(Exists(recent) | Exists(warnings.filter(state=Notice.State.WAITING)))
    ids = list(untold.order_by("pk").values_list("pk", flat=True)[:MOST_A_SWEEP])
    if ids:
        notify(member_ids=ids, kind=Notice.Kind.DORMANT, key=str(utc_today()))
