"""All that is current for a member, and which of it comes first. None of it rests on a partner's answer."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from chat.chats import inbox_for
from matching.matches.fetching import matches_for
from matching.matches.hand import Hand, not_run_out
from matching.matches.meetings import asked_lately, awaits_answer
from matching.models.matches import Side
from members.models import Member
from safety.models import Decision
from safety.moderation import decisions_about

NEWS_FOR = timedelta(days=2)
WARNING_FOR = timedelta(days=14)
MOST_CHATS = 5


@dataclass(frozen=True)
class Current:
    """Each list has its most pressing entry first."""

    hand: Hand
    asked_if_met: Side | None
    chats: list[Any]  # as `inbox_for` gives them
    has_more_chats: bool
    ended_matches: list[Side]
    ended_chats: list[Side]
    warning: Decision | None

    @property
    def chat_with_news(self) -> Any:
        return next(filter(_has_news, self.chats), None)


def current_for(member: Member) -> Current:
    now = timezone.now()
    since = now - NEWS_FOR
    # Whoever left a match knows that it is over, and may not wish to be reminded.
    lately = Q(match__deadline__gt=since, match__mutual_at=None) | Q(match__ended_at__gt=since)
    sides = list(matches_for(member).filter(lately | not_run_out() | asked_lately(), left_at=None))
    over = [side for side in sides if side.stage == Side.Stage.OVER and _ended_since(side, since)]
    chats = sorted(inbox_for(member), key=_has_news, reverse=True)
    warnings = decisions_about(member).filter(action=Decision.Action.WARN, created_at__gt=now - WARNING_FOR)
    return Current(
        hand=Hand.of(sides),
        asked_if_met=next(filter(awaits_answer, sides), None),
        chats=chats[:MOST_CHATS],
        has_more_chats=len(chats) > MOST_CHATS,
        ended_matches=[side for side in over if not side.match.mutual_at],
        ended_chats=[side for side in over if side.match.mutual_at],
        warning=warnings.first(),
    )


def _ended_since(side: Side, since: datetime) -> bool:
    return (side.match.ended_at or side.match.deadline) > since


def _has_news(chat: Any) -> bool:
    """Unread messages, or a recent mutual yes that nobody has followed up."""
    return bool(chat.unread) or (chat.last_text is None and chat.match.mutual_at > timezone.now() - NEWS_FOR)
