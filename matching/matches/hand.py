"""A member's matches of the present round, as cards that they turn over one at a time.

Nothing here reads a partner's side, so neither the order nor the count can give an answer away.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from matching.matches.fetching import matches_for
from matching.matches.introductions import Introduction, introduction_for
from matching.models.matches import Answer, Side
from members.models import Member


class Standing(TextChoices):
    FACE_DOWN = "face-down", _("Face down")
    UNANSWERED = "unanswered", _("Waiting for your answer")
    YES = "yes", _("You said yes")
    NO = "no", _("You said no")
    MUTUAL = "mutual", _("You both said yes")
    OVER = "over", _("Over")


@dataclass(frozen=True)
class MatchCard:
    number: int
    side: Side

    @cached_property
    def standing(self) -> Any:
        if self.side.stage != Side.Stage.OPEN:
            return Standing.MUTUAL if self.side.stage == Side.Stage.MUTUAL else Standing.OVER
        if self.side.answer:
            return Standing.YES if self.side.answer == Answer.YES else Standing.NO
        return Standing.UNANSWERED if self.side.opened_at else Standing.FACE_DOWN

    @cached_property
    def them(self) -> Introduction | None:
        return introduction_for(self.side) if self.side.opened_at else None


@dataclass(frozen=True)
class Hand:
    cards: list[MatchCard]

    @classmethod
    def of(cls, sides: Iterable[Side]) -> "Hand":
        """A card keeps its place when it is answered. One that the member has left is put away."""
        now = timezone.now()
        held = [side for side in sides if side.match.deadline > now and side.left_at is None]
        # By the random id, as the rows' own order follows who joined first.
        held.sort(key=lambda side: (side.match.round_id, side.match.public_id))
        return cls([MatchCard(number, side) for number, side in enumerate(held, 1)])

    def __iter__(self) -> Iterator[MatchCard]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def _standing(self, *standings: Standing) -> list[MatchCard]:
        return [card for standing in standings for card in self.cards if card.standing == standing]

    @property
    def to_answer(self) -> list[MatchCard]:
        return self._standing(Standing.FACE_DOWN, Standing.UNANSWERED)

    @property
    def answered(self) -> list[MatchCard]:
        """Those that are still open, the yeses first."""
        return self._standing(Standing.YES, Standing.NO)

    @property
    def is_untouched(self) -> bool:
        return not any(card.side.opened_at for card in self.cards)

    def card_of(self, side: Side) -> MatchCard | None:
        return next((card for card in self.cards if card.side == side), None)

    def next_after(self, side: Side) -> MatchCard | None:
        return next((card for card in self.to_answer if card.side != side), None)


def not_run_out() -> Q:
    """Picks the sides that a hand is made from."""
    return Q(match__deadline__gt=timezone.now())


def hand_of(member: Member) -> Hand:
    return Hand.of(matches_for(member).filter(not_run_out()))
