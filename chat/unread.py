"""Telling members of messages that they have not read.

A sweep does it, and not the sending: most messages are read at once, and queueing a notice for each
only to withdraw it was a third of their cost.
"""

from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce

from chat.chats import running
from chat.models import Message
from matching.models.matches import Side
from notifications.outbox import notify_unread

BATCH = 900


def notify_of_unread() -> None:
    while batch := list(Message.objects.filter(awaits_sweep=True).values_list("pk", flat=True)[:BATCH]):
        messages = Message.objects.filter(pk__in=batch)
        unread = messages.filter(
            match=OuterRef("match"),
            sender=OuterRef("partner"),
            number__gt=Coalesce(OuterRef("seat__read"), 0),
        )
        readers = running(Side.objects.filter(Exists(unread), match__in=messages.values("match")))
        for member_id, match_id in readers.values_list("member", "match"):
            notify_unread(member_id=member_id, key=str(match_id))
        messages.update(awaits_sweep=False)
