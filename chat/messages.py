"""Sending and reading messages."""

import re
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from about.models import PromptAnswer
from chat.chats import Ended, lock_chat
from chat.models import LONGEST_MESSAGE, Message, Preference, Seat
from chat.nudges import announce_change
from chat.prepared import Prepared, slot
from common.limits import limit
from common.text import visible
from matching.models.matches import Match, Side
from members.models import Member
from notifications.models import Notice
from notifications.outbox import withdraw

MESSAGES_A_MINUTE = 60
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def clean_text(text: str, *, longest: int) -> str:
    text = visible(UNSTORABLE.sub("\ufffd", re.sub("\r\n?", "\n", text)))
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


def send_message(
    *, side: Side, text: str, client_id: UUID | None = None, prompt: UUID | None = None
) -> Message:
    """Store a message and nudge both members. A second try with one `client_id` returns the first.

    `prompt` names what the partner wrote under a prompt. If that has gone, the message quotes nothing.
    """
    text = clean_text(text, longest=LONGEST_MESSAGE)
    limit(side.member, "message", times=MESSAGES_A_MINUTE, per=timedelta(minutes=1))
    message = Message(
        match_id=side.match_id, sender_id=side.member_id, client_id=client_id or uuid4(), text=text
    )
    try:
        _append(side, message, prompt)
    except IntegrityError:
        return messages_of(side).get(sender=side.member_id, client_id=message.client_id)
    return message


@Prepared
def _last_message() -> QuerySet[Message, Any]:
    return Message.objects.filter(match=slot("match")).order_by("-number").values_list("number", "sender")[:1]


@transaction.atomic
def _append(side: Side, message: Message, prompt: UUID | None) -> None:
    # The lock lasts until the commit, so no reader sees a number before all lower ones.
    lock_chat(side)
    assert side.partner_id
    [(last_number, last_sender)] = _last_message.rows(match=side.match_id) or [(0, side.member_id)]
    message.number, message.awaits_sweep = last_number + 1, True
    if prompt and (theirs := PromptAnswer.objects.filter(member=side.partner_id, public_id=prompt).first()):
        message.prompt, message.quoted = theirs.topic.text, theirs.text
    message.save()
    if side.match.talking_at is None and last_sender != side.member_id:
        side.match.talking_at = message.sent_at
        Match.objects.filter(pk=side.match_id, talking_at=None).update(talking_at=message.sent_at)
    announce_change(side=side, message=message.number)


@Prepared
def _reading() -> QuerySet[Side, Any]:
    theirs = Message.objects.filter(match=OuterRef("match"), sender=OuterRef("partner")).order_by("-number")
    return Side.objects.filter(pk=slot("side")).values_list(
        Coalesce(theirs.values("number")[:1], 0),
        Coalesce("seat__read", 0),
        Coalesce("member__chat_preference__read_marks", True),
        Exists(
            Notice.objects.filter(member=OuterRef("member"), kind=Notice.Kind.MESSAGES.value, key=slot("key"))
        ),
    )


@transaction.atomic
def mark_read(*, side: Side, number: int) -> None:
    """The member has seen everything up to `number`. The marker moves only forward, to what exists."""
    lock_chat(side)
    [(last_from_partner, read, shown, has_notice)] = _reading.rows(side=side.pk, key=str(side.match_id))
    number = min(number, last_from_partner)
    if number <= read:
        return
    markers = {"read": number, "read_shown": number} if shown else {"read": number}
    Seat.objects.bulk_create(
        [Seat(side_id=side.pk, **markers)],
        update_conflicts=True,
        unique_fields=["side"],
        update_fields=markers,
    )
    if has_notice and number == last_from_partner:
        withdraw(member_ids=[side.member_id], kind=Notice.Kind.MESSAGES, key=str(side.match_id))
    announce_change(side=side, to_partner=bool(shown))


def preference_of(member: Member) -> Preference:
    return Preference.objects.filter(member=member).first() or Preference(member=member)


def set_read_marks(*, member: Member, shown: bool) -> None:
    """With read marks off, a member neither gives nor sees them."""
    Preference.objects.update_or_create(member=member, defaults={"read_marks": shown})
