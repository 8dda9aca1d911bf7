"""A mutual match is the chatroom, so these rows hang from the match and its sides."""

import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from about.models import translated
from matching.models.matches import Match, Side
from members.models import Member

LONGEST_MESSAGE = 4_000
LONGEST_CONTACT = 200


class Message(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="messages", db_index=False)
    # 1, 2, 3... within the match, in the order of commit. It is every reader's cursor.
    number = models.PositiveIntegerField()
    # An erased member leaves a null, so that what they wrote can still be reported.
    sender = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", db_index=False)
    client_id = models.UUIDField(default=uuid.uuid4)  # chosen by the sender, who may then retry
    text = models.TextField()
    # The partner's prompt that this answers, and their words under it, copied as they may be changed.
    prompt = models.TextField(blank=True, db_default="", default="")
    quoted = models.TextField(blank=True, db_default="", default="")
    sent_at = models.DateTimeField(default=timezone.now)
    awaits_sweep = models.BooleanField(default=False)  # see chat.unread

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(awaits_sweep=True), name="message_to_sweep")
        ]
        constraints = [
            models.UniqueConstraint(fields=["match", "number"], name="one_message_per_number"),
            models.UniqueConstraint(fields=["sender", "match", "client_id"], name="one_message_per_try"),
        ]

    def __str__(self) -> str:
        return f"Message {self.pk}"

    @property
    def quote(self) -> dict[str, str] | None:
        return {"prompt": translated(self.prompt), "text": self.quoted} if self.quoted else None


class Seat(models.Model):
    """A member's place in a chat, made when it is first needed."""

    side = models.OneToOneField(Side, models.CASCADE, primary_key=True, related_name="seat")
    read = models.PositiveIntegerField(default=0)
    # Stands still while read marks are off, so that turning them on reveals nothing past.
    read_shown = models.PositiveIntegerField(default=0)
    contact = models.CharField(max_length=LONGEST_CONTACT, blank=True)

    def __str__(self) -> str:
        return f"Seat {self.pk}"


class Preference(models.Model):
    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="chat_preference")
    read_marks = models.BooleanField(_("Show when I’ve read a message"), default=True)

    def __str__(self) -> str:
        return f"Preference {self.pk}"
