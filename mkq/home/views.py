"""The pages that draw on every app: the landing page, a member's home, and their settings."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from contours.models import Contour, PhotoJob
from matching.matches.fetching import match_for
from matching.matches.introductions import introduction_for
from matching.rounds.status import round_status
from matching.tastes.ratings import ENOUGH_RATINGS, rating_count
from members.access import MemberRequest, member_required
from members.consent import step_before_dating
from members.models import Member
from mkq.home.current import Current, current_for
from mkq.launch.figures import joined, next_round
from mkq.launch.pictures import parade


def home(request: HttpRequest) -> HttpResponseBase:
    if request.user.is_authenticated:
        return members_home(request)
    return render(
        request, "landing.html", {"faces": parade(), "next_round": next_round(), "joined": joined()}
    )


@member_required
def members_home(request: MemberRequest) -> HttpResponse:
    """The next step, and below it all else that is current."""
    member = request.user
    if first := step_before_dating(member):
        return redirect(first)
    if not (own := _own_contour(member)):
        job = PhotoJob.objects.filter(member=member).first()
        unkept = job and job.outcome in [*PhotoJob.UNDER_WAY, PhotoJob.State.TRACED]
        return redirect("photo-job", job.public_id) if job and unkept else redirect("photo")

    current = current_for(member)
    step, context = _next_step(member, current)
    shown = context.get("side")
    context |= {
        "own": own,
        "current": current,
        "hand": current.hand,
        "chats": [chat for chat in current.chats if chat != shown],
    }
    return render(request, f"home/{step}.html", context)


def _next_step(member: Member, current: Current) -> tuple[str, dict[str, Any]]:
    """The one thing that is most worth a member's attention: its template, and what that shows."""
    if to_answer := current.hand.to_answer:
        return "match", {"card": to_answer[0], "side": to_answer[0].side}
    if chat := current.chat_with_news:
        if chat.unread:
            return "messages", {"side": chat}
        return "mutual", {"side": chat, "them": introduction_for(match_for(member, chat.match.public_id))}
    if member.paused or member.paused_by_admin:
        return "paused", {}
    if answered := current.hand.answered:
        return "answered", {"side": answered[0].side}
    if (rated := rating_count(member)) < ENOUGH_RATINGS:
        return "rate", {"rated": rated, "to_go": ENOUGH_RATINGS - rated}
    return "round", {"status": round_status(member)}


@member_required
def unread(request: MemberRequest) -> HttpResponse:
    """The count on the Chats tab, which an open page asks for again and again."""
    return render(request, "chat/unread.html")


@member_required
def you(request: MemberRequest) -> HttpResponse:
    return render(request, "members/you.html", {"own": _own_contour(request.user)})


def _own_contour(member: Member) -> Contour | None:
    return Contour.objects.filter(member=member).only("packed").first()
