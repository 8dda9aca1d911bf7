"""All that is current for a member, and which of it comes first. None of it rests on a partner's answer."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils import timezone

from chat.chats import inbox_for
from matching.matches.fetching import matches_for
from matching.matches.introductions import Introduction, introduction_for
from matching.models.matches import Answer, Side
from members.models import Member
from safety.models import Decision
from safety.moderation import decisions_about

NEWS_FOR = timedelta(days=2)
WARNING_FOR = timedelta(days=14)
MOST_CHATS = 5


class OpenMatch(NamedTuple):
    side: Side
    them: Introduction | None


@dataclass(frozen=True)
class Current:
    """Each list has its most pressing entry first."""

    matches: list[OpenMatch]
    chats: list[Any]  # as `inbox_for` gives them
    has_more_chats: bool
    ended_matches: list[Side]
    ended_chats: list[Side]
    warning: Decision | None

    @property
    def unanswered(self) -> list[OpenMatch]:
        return [match for match in self.matches if not match.side.answer]

    @property
    def chat_with_news(self) -> Any:
        return next(filter(_has_news, self.chats), None)


def current_for(member: Member) -> Current:
    now = timezone.now()
    since = now - NEWS_FOR
    # Whoever left a match knows that it is over, and may not wish to be reminded.
    lately = Q(match__deadline__gt=since, match__mutual_at=None) | Q(match__ended_at__gt=since)
    sides = list(matches_for(member).filter(lately, left_at=None))
    still_open = sorted((side for side in sides if side.stage == Side.Stage.OPEN), key=_urgency)
    over = [side for side in sides if side.stage == Side.Stage.OVER]
    chats = sorted(inbox_for(member), key=_has_news, reverse=True)
    warnings = decisions_about(member).filter(action=Decision.Action.WARN, created_at__gt=now - WARNING_FOR)
    return Current(
        matches=[OpenMatch(side, introduction_for(side)) for side in still_open],
        chats=chats[:MOST_CHATS],
        has_more_chats=len(chats) > MOST_CHATS,
        ended_matches=[side for side in over if not side.match.mutual_at],
        ended_chats=[side for side in over if side.match.mutual_at],
        warning=warnings.first(),
    )


def _urgency(side: Side) -> tuple[int, datetime, int]:
    return ["", Answer.YES, Answer.NO].index(side.answer), side.match.deadline, side.pk


def _has_news(chat: Any) -> bool:
    """Unread messages, or a recent mutual yes that nobody has followed up."""
    return bool(chat.unread) or (chat.last_text is None and chat.match.mutual_at > timezone.now() - NEWS_FOR)
