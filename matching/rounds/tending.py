"""What follows when a match goes unopened or unanswered."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from matching.models.matches import Answer, Match, Side
from matching.models.rounds import Round
from matching.rounds.eligibility import waiting_sides
from members.models import Member
from members.profiles import pause
from notifications.models import Notice
from notifications.outbox import notify

REMIND_BEFORE, LEAVE_ALONE_FOR = timedelta(hours=24), timedelta(hours=12)
UNANSWERED_TO_PAUSE = 3


def send_reminders() -> None:
    """One for each unopened match. What the other member did plays no part, or it would give that away."""
    now = timezone.now()
    due = waiting_sides().filter(
        opened_at=None,
        reminded_at=None,
        left_at=None,
        match__deadline__lte=now + REMIND_BEFORE,
        match__created_at__lte=now - LEAVE_ALONE_FOR,
    )
    for round_id in set(due.values_list("match__round", flat=True)):
        with transaction.atomic():
            sides = due.filter(match__round=round_id)
            notify(
                member_ids=sides.values_list("member", flat=True),
                kind=Notice.Kind.REMINDER,
                key=str(round_id),
            )
            sides.update(reminded_at=now)


def settle_rounds() -> None:
    """Once a round's matches have run out, tell those who were hoping, and pause the long silent."""
    now = timezone.now()
    running = Match.objects.filter(round=OuterRef("pk"), deadline__gt=now)
    unsettled = Round.objects.filter(~Exists(running), state=Round.State.PUBLISHED, settled_at=None)
    for round_id in unsettled.order_by("pk").values_list("pk", flat=True):
        with transaction.atomic():
            if Round.objects.filter(pk=round_id, settled_at=None).update(settled_at=now):
                _tell_the_hopeful(round_id)
                _pause_the_silent(round_id)


def said_yes_in_vain(round_id: int) -> QuerySet[Side]:
    """A no, a silence, a block and an erasure on the other side all look the same here."""
    return Side.objects.filter(
        match__round=round_id,
        match__deadline__lte=timezone.now(),
        match__mutual_at=None,
        answer=Answer.YES,
        left_at=None,
    )


def _tell_the_hopeful(round_id: int) -> None:
    hopeful = said_yes_in_vain(round_id).values_list("member", flat=True)
    notify(member_ids=hopeful, kind=Notice.Kind.ENDED, key=str(round_id))


def _pause_the_silent(round_id: int) -> None:
    ignored = Q(answer="", left_at=None, partner__isnull=False, match__deadline__lte=timezone.now())
    sides = Side.objects.filter(member=OuterRef("pk"))
    members = Member.objects.filter(
        pk__in=Side.objects.filter(ignored, match__round=round_id).values("member"), paused=""
    ).annotate(
        first=Subquery(sides.order_by("-pk").values("pk")[UNANSWERED_TO_PAUSE - 1 : UNANSWERED_TO_PAUSE])
    )
    forgiven = ~ignored | Q(match__created_at__lt=OuterRef("resumed_at"))
    silent = members.filter(~Exists(sides.filter(forgiven, pk__gte=OuterRef("first"))), first__isnull=False)
    paused = list(silent.order_by("pk").only("pk").select_for_update(no_key=True))
    for member in paused:
        pause(member=member, why=Member.Pause.SILENT)
    notify(member_ids=[member.pk for member in paused], kind=Notice.Kind.PAUSED, key=str(round_id))
