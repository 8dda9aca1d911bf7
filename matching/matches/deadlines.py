"""What follows when a round's matches run out."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from matching.matches.automatic_pause import pause_the_silent
from matching.models.matches import Answer, Match, Side
from matching.models.rounds import Round
from notifications.models import Notice
from notifications.outbox import notify


def settle_rounds() -> None:
    """Once a round's matches have run out, tell those who were hoping, and pause the long silent."""
    now = timezone.now()
    running = Match.objects.filter(round=OuterRef("pk"), deadline__gt=now)
    unsettled = Round.objects.filter(~Exists(running), state=Round.State.PUBLISHED, settled_at=None)
    for round_id in unsettled.order_by("pk").values_list("pk", flat=True):
        with transaction.atomic():
            if Round.objects.filter(pk=round_id, settled_at=None).update(settled_at=now):
                _tell_the_hopeful(round_id)
                pause_the_silent(round_id)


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
    hopeful = said_yes_in_vain(round_id).values_list("member", flat=True).distinct()
    notify(member_ids=hopeful, kind=Notice.Kind.ENDED, key=str(round_id))
