"""Swapping contact details: neither member sees the other's until both have offered."""

from datetime import timedelta
from enum import StrEnum

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from chat.chats import lock_chat
from chat.messages import clean_text
from chat.models import LONGEST_CONTACT, Seat
from chat.nudges import announce_change
from common.limits import limit
from matching.models.matches import Side
from notifications.models import Notice
from notifications.outbox import UNREAD_WAIT, notify


class Step(StrEnum):
    """What the partner is told of, each once in a chat."""

    OFFERED = "offered"
    SWAPPED = "swapped"
    CORRECTED = "corrected"


def offer_contact(*, side: Side, contact: str) -> None:
    """After the swap, this corrects the details."""
    _set_contact(side, clean_text(contact, longest=LONGEST_CONTACT))


def withdraw_contact(*, side: Side) -> None:
    _set_contact(side, "")


@transaction.atomic
def _set_contact(side: Side, contact: str) -> None:
    limit(side.member, "contact", times=20, per=timedelta(minutes=1))
    lock_chat(side)
    side.match.refresh_from_db(fields=["swapped_at"])
    seat, _created = Seat.objects.get_or_create(side=side)
    if seat.contact == contact:
        return
    if side.match.swapped_at and not contact:
        raise ValidationError(
            _("You’ve already swapped. You can correct your details, but not take them back."), code="swapped"
        )
    seat.contact = contact
    seat.save(update_fields=["contact"])
    if side.match.swapped_at:
        _tell_partner(side, Step.CORRECTED)
    elif Seat.objects.filter(side__match=side.match_id).exclude(contact="").count() == 2:
        side.match.swapped_at = timezone.now()
        side.match.save(update_fields=["swapped_at"])
        _tell_partner(side, Step.SWAPPED)
    elif contact:
        # A partner who is in the chat may well answer first.
        _tell_partner(side, Step.OFFERED, wait=UNREAD_WAIT)
    announce_change(side=side)


def _tell_partner(side: Side, step: Step, wait: timedelta = timedelta()) -> None:
    assert side.partner_id
    notify(member_ids=[side.partner_id], kind=Notice.Kind.SWAP, key=f"{side.match_id}:{step}", wait=wait)
