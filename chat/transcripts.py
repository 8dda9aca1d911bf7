"""What outlasts a chat, as evidence for a report."""

from datetime import datetime
from typing import Any

from chat.models import Message, Seat
from matching.models.matches import Side


def transcript(side: Side, *, last: int) -> list[dict[str, Any]]:
    """The last messages, even after the chat has ended or the partner is erased. Not for members' eyes."""
    newest = Message.objects.filter(match=side.match_id).order_by("-number")[:last]
    return [
        {"number": m.number, "mine": m.sender_id == side.member_id, "text": m.text, "sent_at": m.sent_at}
        | ({"quote": m.quote} if m.quote else {})
        for m in reversed(newest)
    ]


def delete_ended_chats(*, before: datetime) -> None:
    Message.objects.filter(match__ended_at__lt=before).delete()
    Seat.objects.filter(side__match__ended_at__lt=before).delete()
