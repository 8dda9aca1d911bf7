"""Sending and reading messages."""

import re
from datetime import timedelta
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from chat.chats import Ended, lock_chat
from chat.live import announce_change
from chat.models import LONGEST_MESSAGE, Message, Preference, Seat
from matching.models.matches import Side
from members.limits import limit
from members.models import Member
from notifications.models import Notice
from notifications.outbox import notify_unread, withdraw

MESSAGES_A_MINUTE = 60
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def clean_text(text: str, *, longest: int) -> str:
    text = UNSTORABLE.sub("\ufffd", re.sub("\r\n?", "\n", text)).strip()
    if not text:
        raise ValidationError(_("Write something first."), code="blank")
    if len(text) > longest:
        words = _("That’s %(length)s characters. The most is %(longest)s.")
        raise ValidationError(
            words % {"length": f"{len(text):,}", "longest": f"{longest:,}"}, code="too_long"
        )
    return text


def messages_of(side: Side) -> QuerySet[Message]:
    if side.stage != Side.Stage.MUTUAL:
        raise Ended
    return Message.objects.filter(match=side.match_id)


def send_message(*, side: Side, text: str, client_id: UUID | None = None) -> Message:
    """Store a message and nudge both members. A second try with one `client_id` returns the first."""
    text = clean_text(text, longest=LONGEST_MESSAGE)
    limit(side.member, "message", times=MESSAGES_A_MINUTE, per=timedelta(minutes=1))
    message = Message(
        match_id=side.match_id, sender_id=side.member_id, client_id=client_id or uuid4(), text=text
    )
    try:
        _append(side, message)
    except IntegrityError:
        return messages_of(side).get(sender=side.member_id, client_id=message.client_id)
    return message


@transaction.atomic
def _append(side: Side, message: Message) -> None:
    # The lock lasts until the commit, so no reader sees a number before all lower ones.
    lock_chat(side)
    assert side.partner_id
    newest = Message.objects.filter(match=side.match_id).order_by("-number").values_list("number", "sender")
    last_number, last_sender = newest.first() or (0, side.member_id)
    message.number = last_number + 1
    message.save()
    if side.match.talking_at is None and last_sender != side.member_id:
        side.match.talking_at = message.sent_at
        side.match.save(update_fields=["talking_at"])
    notify_unread(member_id=side.partner_id, key=str(side.match_id))
    announce_change(side=side, message=message.number)


@transaction.atomic
def mark_read(*, side: Side, number: int) -> None:
    """The member has seen everything up to `number`. The marker never moves back, or past the end."""
    lock_chat(side)
    number = min(number, messages_of(side).order_by("-number").values_list("number", flat=True).first() or 0)
    seat, _created = Seat.objects.get_or_create(side=side)
    if number <= seat.read:
        return
    shown = preference_of(side.member).read_marks
    seat.read, seat.read_shown = number, number if shown else seat.read_shown
    seat.save()
    if not messages_of(side).filter(sender=side.partner_id, number__gt=number).exists():
        withdraw(member_ids=[side.member_id], kind=Notice.Kind.MESSAGES, key=str(side.match_id))
    announce_change(side=side, to_partner=shown)


def preference_of(member: Member) -> Preference:
    return Preference.objects.filter(member=member).first() or Preference(member=member)


def set_read_marks(*, member: Member, shown: bool) -> None:
    """With read marks off, a member neither gives nor sees them."""
    Preference.objects.update_or_create(member=member, defaults={"read_marks": shown})
