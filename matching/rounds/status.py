"""What a member is told about the next round."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from matching.matches.fetching import waiting_sides
from matching.models.rounds import Reason
from matching.rounds.eligibility import obstacle_of
from matching.rounds.schedule import schedule_of
from members.models import Member

LEFT_OUT, NOBODY_NEW = "left_out", "nobody_new"
# A round sets aside those who are blocked or listed before it looks at ages or anything else, and the
# first two read alike. So whoever has listed a member is, to them, the same as somebody who never joined.
TOLD_AS = {
    Reason.NO_GENDER.value: NOBODY_NEW,
    Reason.ALL_MET.value: NOBODY_NEW,
    Reason.NO_AGE.value: Reason.NO_AGE.value,
    Reason.NO_COMMON_GROUND.value: Reason.NO_COMMON_GROUND.value,
}
MESSAGES = {
    Reason.PAUSED_BY_ADMIN.value: _(
        "The people who run this site have paused your matches. Only they can lift that. Your chats carry on."
    ),
    Reason.PAUSED.value: _("You are paused. Resume whenever you want to be in the rounds again."),
    Reason.NO_CONTOUR.value: _("Make your contour to be in the next round."),
    Reason.FEW_RATINGS.value: _("Rate ten contours to be in the next round."),
    Reason.OPEN_MATCH.value: _("You sit out rounds until your latest matches have run their course."),
    Reason.NARROW_FILTERS.value: _(
        "The last round had no match for you. Few members are of the ages you seek: try a wider range."
    ),
    NOBODY_NEW: _(
        "The last round had nobody new whom we could introduce to you. "
        "Every new member improves your chances, so do tell your friends."
    ),
    Reason.NO_AGE.value: _(
        "The last round had no match for you, because age ranges have to fit both ways. "
        "A wider range may help, and so may new members."
    ),
    Reason.NO_COMMON_GROUND.value: _(
        "The last round had nobody new who is looking for the same as you and shares a language with you. "
        "Being open to more, or adding a language, may help."
    ),
    LEFT_OUT: _(
        "The last round had no match for you, because nobody who fits was free. "
        "That gives you priority in the next one."
    ),
}


@dataclass(frozen=True)
class RoundStatus:
    next_at: datetime | None
    is_in: bool
    reason: str = ""  # a key of MESSAGES
    back_at: datetime | None = None  # when their open matches stop keeping them out

    @property
    def was_left_out(self) -> bool:
        return self.is_in and bool(self.reason)

    @property
    def message(self) -> str:
        return str(MESSAGES.get(self.reason, ""))


def round_status(member: Member) -> RoundStatus:
    found = Member.objects.filter(pk=member.pk).values_list(
        "contour",
        "taste__ratings",
        "left_out__reason",
        "left_out__narrow_span",
        "community__pool",
        "community__pool__schedule",
        "community__pool__schedule__next_at",
    )
    contour, ratings, left_out, narrow_span, pool_id, schedule_id, next_at = found.get()
    back_at = max(
        waiting_sides().filter(member=member.pk).values_list("match__deadline", flat=True), default=None
    )
    obstacle = obstacle_of(member, contour=contour, ratings=ratings, is_waiting=bool(back_at))
    if pool_id and not schedule_id:
        next_at = schedule_of(pool_id).next_at
    if obstacle == Reason.OPEN_MATCH and next_at and back_at and back_at <= next_at:
        return RoundStatus(next_at, is_in=True)
    if obstacle:
        return RoundStatus(
            next_at, is_in=False, reason=obstacle if obstacle in MESSAGES else "", back_at=back_at
        )
    if narrow_span and member.age_max - member.age_min < narrow_span:
        return RoundStatus(next_at, is_in=True, reason=Reason.NARROW_FILTERS.value)
    return RoundStatus(next_at, is_in=True, reason=TOLD_AS.get(left_out, LEFT_OUT) if left_out else "")
