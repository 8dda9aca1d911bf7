"""Who may be in a round."""

from typing import Any

from matching.models.rounds import Reason
from matching.tastes.ratings import ENOUGH_RATINGS

COLUMNS = [
    "confirmed_at",
    "birth_date",
    "gender",
    "in_good_standing",
    "paused",
    "paused_by_admin",
]


def obstacle_of(member: Any, *, contour: int | None, ratings: int | None, is_waiting: bool) -> str:
    """The Reason that keeps a member out of rounds, or "". `member` may be a bare row of COLUMNS."""
    if not (member.confirmed_at and member.birth_date and member.gender):
        return Reason.UNCONFIRMED.value
    if not member.in_good_standing:
        return Reason.RESTRICTED.value
    if member.paused_by_admin:
        return Reason.PAUSED_BY_ADMIN.value
    if member.paused:
        return Reason.PAUSED.value
    if not contour:
        return Reason.NO_CONTOUR.value
    if (ratings or 0) < ENOUGH_RATINGS:
        return Reason.FEW_RATINGS.value
    return Reason.OPEN_MATCH.value if is_waiting else ""
