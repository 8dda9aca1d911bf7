"""What a notice says. The app that owns a kind writes it, in its `notices.py`, at the moment of sending."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from members.models import Member
from notifications.models import Notice


@dataclass(frozen=True)
class News:
    """None of it names anybody: a subject may show on a lock screen."""

    subject: str
    lead: str
    action: str
    path: str
    deadline: datetime | None = None


# Given the member and the notice's key, it returns None if the news is no longer true.
Writer = Callable[[Member, str], News | None]
# Mail and push each supply one. It returns whether there was anywhere to send to.
Send = Callable[[Notice, News | None], bool]

WRITERS: dict[str, Writer] = {}


def writes(kind: Notice.Kind) -> Callable[[Writer], Writer]:
    return lambda writer: WRITERS.setdefault(kind, writer)
