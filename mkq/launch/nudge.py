"""One mail for those who began to join, and stopped before they could be in a round."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from matching.rounds.joining import READY
from members.models import Consent, Member
from members.models.member import utc_today
from notifications.models import Notice
from notifications.outbox import notify
from organiser.site import site_settings

# The outbox remembers a notice for longer than this, which is why nobody gets a second.
NEWCOMER_FOR = timedelta(days=21)


def stopped_half_way() -> QuerySet[Member]:
    """Never an unconfirmed address, which may be a stranger's, nor anybody who chose to stop."""
    return (
        Member.objects.in_good_standing()
        .filter(confirmed_at__gt=timezone.now() - NEWCOMER_FOR, paused="", paused_by_admin=False)
        .filter(last_seen_on__lt=utc_today() - timedelta(days=1))
        .exclude(community=None)
        .exclude(Exists(Member.objects.filter(READY, pk=OuterRef("pk"))))
        .exclude(Exists(Consent.objects.filter(member=OuterRef("pk"), withdrawn_at__isnull=False)))
    )


def nudge_newcomers() -> None:
    if site_settings().nudges:
        nudged = Notice.objects.filter(member=OuterRef("pk"), kind=Notice.Kind.NUDGE)
        newcomers = list(stopped_half_way().exclude(Exists(nudged)).values_list("pk", flat=True))
        notify(member_ids=newcomers, kind=Notice.Kind.NUDGE, key="")
