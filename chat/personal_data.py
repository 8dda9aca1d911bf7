"""This app's part in a member's export and erasure."""

from collections import defaultdict
from typing import Any

from chat.messages import preference_of
from chat.models import Message, Seat
from chat.nudges import cut_sockets
from matching.models.matches import Side
from members.models import Member


def export_data(member: Member) -> dict[str, Any]:
    """What the member wrote. What their partners wrote is the partners'."""
    chats: dict[str, dict[str, Any]] = defaultdict(lambda: {"messages": [], "read_up_to": 0, "contact": ""})
    written = Message.objects.filter(sender=member).order_by("match", "number")
    for message in written.values("match__public_id", "number", "text", "prompt", "sent_at"):
        chats[str(message.pop("match__public_id"))]["messages"].append(message)  # type: ignore[misc]
    seats = Seat.objects.filter(side__member=member)
    for match, read, contact in seats.values_list("side__match__public_id", "read", "contact"):
        chats[str(match)] |= {"read_up_to": read, "contact": contact}
    return {
        "read_marks": preference_of(member).read_marks,
        "chats": [{"match": match, **chat} for match, chat in chats.items()],
    }


def erase_data(*, member: Member) -> None:
    # Where the partner has gone already, nobody is left to report the chat.
    deserted = Side.objects.filter(member=member, partner=None).values("match")
    Message.objects.filter(match__in=deserted).delete()
    quoting = Message.objects.filter(match__in=member.sides.values("match")).exclude(sender=member)
    quoting.exclude(quoted="").update(prompt="", quoted="")
    cut_sockets(member=member)
