"""The notices that rounds cause. None looks at the other member's answer, or it would give that away."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from matching.matches.deadlines import said_yes_in_vain
from matching.matches.meetings import awaits_answer
from matching.models.matches import Side
from matching.models.rounds import Round
from matching.rounds.status import round_status
from members.models import Member
from notifications.models import Notice
from notifications.news import News, writes


@writes(Notice.Kind.MATCH)
def new_matches(member: Member, round_id: str) -> News | None:
    sides = _unanswered(member, round_id)
    return _asking_for_answers(
        sides,
        ngettext("You have a new match", "You have %(count)d new matches", len(sides)),
        ngettext(
            "We’ve found somebody you may like, and who may like you. Take a look, and say yes or no.",
            "We’ve found people you may like, and who may like you. Turn their cards over one at a time.",
            len(sides),
        ),
    )


@writes(Notice.Kind.LEFT_OUT)
def left_out(member: Member, round_id: str) -> News | None:
    status = round_status(member)
    later = Round.objects.filter(
        pool__rounds=int(round_id), pk__gt=int(round_id), state=Round.State.PUBLISHED
    )
    if not status.was_left_out or later.exists():
        return None
    return News(_("No match for you this round"), status.message, _("See what’s next"), reverse("home"))


@writes(Notice.Kind.REMINDER)
def reminder(member: Member, round_id: str) -> News | None:
    sides = [side for side in _unanswered(member, round_id) if side.opened_at is None]
    return _asking_for_answers(
        sides,
        ngettext("Your match is waiting", "%(count)d matches are waiting", len(sides)),
        ngettext(
            "You have a match that you haven’t opened, and it closes soon. Either answer is fine.",
            "You have matches that you haven’t opened, and they close soon. Either answer is fine.",
            len(sides),
        ),
    )


def _unanswered(member: Member, round_id: str) -> list[Side]:
    sides = member.sides.filter(match__round=int(round_id), answer="").select_related("match")
    return [side for side in sides if side.stage == Side.Stage.OPEN]


def _asking_for_answers(sides: list[Side], subject: str, lead: str) -> News | None:
    if not sides:
        return None
    match = sides[0].match
    # Several are met on the home page, where they still lie face down.
    path = reverse("home") if len(sides) > 1 else reverse("match", args=[match.public_id])
    action = ngettext("See your match", "See your matches", len(sides))
    return News(subject % {"count": len(sides)}, lead, action, path, deadline=match.deadline)


@writes(Notice.Kind.ENDED)
def ran_out(member: Member, round_id: str) -> News | None:
    if not (count := said_yes_in_vain(int(round_id)).filter(member=member).count()):
        return None
    return News(
        ngettext("A match has ended", "%(count)d matches have ended", count) % {"count": count},
        ngettext(
            "A match that you said yes to has run out without becoming a chat. Every round is a fresh start.",
            "Matches that you said yes to have run out without becoming chats. Every round is a fresh start.",
            count,
        ),
        _("See what’s next"),
        reverse("home"),
    )


@writes(Notice.Kind.MEETING)
def did_you_meet(member: Member, match_id: str) -> News | None:
    side = member.sides.filter(match=int(match_id)).select_related("match").first()
    if side is None or not awaits_answer(side):
        return None
    return News(
        _("Did you meet?"),
        _("You swapped contact details with somebody. We ask only once, and they never see your answer."),
        _("Answer with one tap"),
        reverse("met", args=[side.match.public_id]),
    )


@writes(Notice.Kind.PAUSED)
def paused(member: Member, round_id: str) -> News | None:
    if member.paused != Member.Pause.SILENT or member.paused_by_admin:
        return None
    return News(
        _("We’ve paused your matches"),
        _("Your matches went unanswered for three rounds, so you’re sitting out. Come back any time."),
        _("Resume"),
        reverse("you"),
    )
