"""The notices that rounds cause. None looks at the other member's answer, or it would give that away."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from matching.matches.deadlines import said_yes_in_vain
from matching.models.matches import Side
from members.models import Member
from notifications.models import Notice
from notifications.news import News, writes


@writes(Notice.Kind.MATCH)
def new_match(member: Member, round_id: str) -> News | None:
    return _asking_for_an_answer(
        member.sides.filter(match__round=int(round_id)),
        _("You have a new match"),
        _("We’ve found somebody you may like, and who may like you. Take a look, and say yes or no."),
    )


@writes(Notice.Kind.REMINDER)
def reminder(member: Member, round_id: str) -> News | None:
    return _asking_for_an_answer(
        member.sides.filter(match__round=int(round_id), opened_at=None),
        _("Your match is waiting"),
        _("You haven’t opened your match yet, and it closes soon. Either answer is fine."),
    )


def _asking_for_an_answer(sides: QuerySet[Side], subject: str, lead: str) -> News | None:
    side = sides.filter(answer="").select_related("match").first()
    if side is None or side.stage != Side.Stage.OPEN:
        return None
    path = reverse("match", args=[side.match.public_id])
    return News(subject, lead, _("See your match"), path, deadline=side.match.deadline)


@writes(Notice.Kind.ENDED)
def ran_out(member: Member, round_id: str) -> News | None:
    if not said_yes_in_vain(int(round_id)).filter(member=member).exists():
        return None
    return News(
        _("A match has ended"),
        _("A match that you said yes to has run out without becoming a chat. Every round is a fresh start."),
        _("See what’s next"),
        reverse("home"),
    )


@writes(Notice.Kind.PAUSED)
def paused(member: Member, round_id: str) -> News | None:
    if member.paused != Member.Pause.SILENT or member.paused_by_admin:
        return None
    return News(
        _("We’ve paused your matches"),
        _("Your last few matches went unanswered, so you’re sitting out. Come back whenever you like."),
        _("Resume"),
        reverse("you"),
    )
