"""Asking "Did you meet?", once and privately, a week after two members swapped contact details."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.models.matches import Match, Met, Side
from notifications.models import Notice
from notifications.outbox import notify

ASK_AFTER, ASK_FOR = timedelta(days=7), timedelta(days=14)


def ask_who_met() -> None:
    """Nobody is asked about a chat that has ended: it may have ended with a block."""
    now = timezone.now()
    due = Match.objects.filter(
        swapped_at__range=(now - ASK_AFTER - ASK_FOR, now - ASK_AFTER), asked_at=None, ended_at=None
    )
    for match_id, *both in due.order_by("pk").values_list("pk", "first", "second"):
        with transaction.atomic():
            if due.filter(pk=match_id).update(asked_at=now):
                notify(member_ids=filter(None, both), kind=Notice.Kind.MEETING, key=str(match_id))


def was_asked(side: Side) -> bool:
    return side.match.asked_at is not None and side.stage == Side.Stage.MUTUAL


def asked_lately() -> Q:
    """Picks sides, among which are all that await an answer."""
    return Q(match__asked_at__gt=timezone.now() - ASK_FOR)


def awaits_answer(side: Side) -> bool:
    asked_at = side.match.asked_at
    return was_asked(side) and not side.met and asked_at is not None and asked_at > timezone.now() - ASK_FOR


def say_if_met(*, side: Side, met: str) -> None:
    """The answer can be changed, as by those who meet later."""
    if met not in Met.values:
        raise ValidationError({"met": _("Choose one of the answers.")})
    if not was_asked(side):
        raise ValidationError(_("We aren’t asking about this match."), code="not_asked")
    side.met = met
    Side.objects.filter(pk=side.pk).update(met=met)
