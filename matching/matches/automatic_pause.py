"""Pauses members who let round after round run out without an answer."""

from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from matching.models.matches import Side
from members.models import Member
from members.pausing import pause
from notifications.models import Notice
from notifications.outbox import notify

SILENT_ROUNDS_TO_PAUSE = 3


def pause_the_silent(round_id: int) -> None:
    """A round counts once however many matches it gave, and not at all if any of them was answered."""
    ignored = Q(
        answer="",
        left_at=None,
        partner__isnull=False,
        match__ended_at=None,
        match__deadline__lte=timezone.now(),
    )
    sides = Side.objects.filter(member=OuterRef("pk"))
    rounds = sides.order_by("-match__round_id").values("match__round_id").distinct()
    members = Member.objects.filter(
        pk__in=Side.objects.filter(ignored, match__round=round_id).values("member"), paused=""
    ).annotate(first=Subquery(rounds[SILENT_ROUNDS_TO_PAUSE - 1 : SILENT_ROUNDS_TO_PAUSE]))
    forgiven = ~ignored | Q(match__created_at__lt=OuterRef("resumed_at"))
    silent = members.filter(
        ~Exists(sides.filter(forgiven, match__round__gte=OuterRef("first"))), first__isnull=False
    )
    paused = list(silent.order_by("pk").only("pk").select_for_update(no_key=True))
    for member in paused:
        pause(member=member, why=Member.Pause.SILENT)
    notify(member_ids=[member.pk for member in paused], kind=Notice.Kind.PAUSED, key=str(round_id))
