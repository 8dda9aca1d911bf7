"""The day of a member's last visit. A login lasts for weeks, so its own time says too little."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from members.models import Member
from members.models.member import utc_today


def note_visit(member: Member) -> None:
    """One write a day at most."""
    if member.last_seen_on < (today := utc_today()):
        Member.objects.filter(pk=member.pk).update(last_seen_on=today, warned_at=None)


def note_visits(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Only now is the member known, if this was a login or came with an app's token.
        if isinstance(request.user, Member) and request.user.pk:
            note_visit(request.user)
            session: Any = getattr(request, "auth", None) or request.session
            session.prolong()
        return response

    return respond
