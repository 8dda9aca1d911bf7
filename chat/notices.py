"""The notices that chats cause."""

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from chat.chats import Swap, inbox_for
from chat.swaps import Step
from members.models import Member
from notifications.models import Notice
from notifications.news import News, writes


@writes(Notice.Kind.MUTUAL)
def two_yeses(member: Member, match_id: str) -> News | None:
    chat = inbox_for(member).filter(match=int(match_id)).first()
    if chat is None:
        return None
    return News(
        _("You both said yes"),
        _("Your chat is open, and you can now see their name and their exact contour."),
        _("Say hello"),
        reverse("chat", args=[chat.match.public_id]),
    )


@writes(Notice.Kind.MESSAGES)
def unread(member: Member, match_id: str) -> News | None:
    if not inbox_for(member).filter(Q(unread__gt=0), match=int(match_id)).exists():
        return None
    return News(
        _("You have unread messages"),
        _("Somebody wrote while you were away."),
        _("Read your messages"),
        reverse("inbox"),
    )


@writes(Notice.Kind.SWAP)
def swap(member: Member, key: str) -> News | None:
    match_id, step = key.split(":")
    stage = Swap.ASKED if step == Step.OFFERED else Swap.DONE
    chat = inbox_for(member).filter(Q(swap=stage), match=int(match_id)).first()
    if chat is None:
        return None
    subject, lead = {
        Step.OFFERED: (
            _("An offer to swap contact details"),
            _("Somebody you’re chatting with has offered theirs. You’ll see them if you offer yours."),
        ),
        Step.SWAPPED: (
            _("You’ve swapped contact details"),
            _(
                "Your offer was returned. Their details are at the top of your chat. "
                "If you meet, choose a public place and tell a friend where you’ll be."
            ),
        ),
        Step.CORRECTED: (
            _("Contact details were corrected"),
            _("Somebody you swapped with has changed their details. They’re at the top of your chat."),
        ),
    }[Step(step)]
    return News(subject, lead, _("Open the chat"), reverse("chat", args=[chat.match.public_id]))
