"""The notices that chats cause."""

from django.urls import reverse
from django.utils.translation import gettext as _

from chat.chats import inbox_for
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
    chat = inbox_for(member).filter(match=int(match_id)).values("unread").first()
    if chat is None or not chat["unread"]:
        return None
    return News(
        _("You have unread messages"),
        _("Somebody wrote while you were away."),
        _("Read your messages"),
        reverse("inbox"),
    )
