"""The pages that draw on every app: the landing page, a member's home, and their settings."""

from datetime import timedelta
from functools import cache
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from chat.chats import inbox_for
from contours.geometry.shape_model import shipped
from contours.models import Contour, PhotoJob
from matching.calibration import ENOUGH_RATINGS, rating_count
from matching.introductions import introduction_for
from matching.matches import match_for, matches_for
from matching.models.matches import Side
from matching.rounds.status import round_status
from members.access import MemberRequest, member_required
from members.models import Gender, Member

NEWS_FOR = timedelta(days=2)


def home(request: HttpRequest) -> HttpResponseBase:
    if request.user.is_authenticated:
        return next_thing(request)
    return render(request, "landing.html", {"faces": _parade()})


@cache
def _parade() -> list[np.ndarray]:
    """From the shipped models, which know nothing of this site's members."""
    rng = np.random.default_rng(7)
    return [shipped(gender).sample(1, rng)[0] for gender in [Gender.WOMAN, Gender.MAN] * 3]


@member_required
def next_thing(request: MemberRequest) -> HttpResponse:
    """The one thing that is most worth a member's attention."""
    member = request.user
    if not (own := _own_contour(member)):
        job = PhotoJob.objects.filter(member=member).first()
        unkept = job and job.outcome in [*PhotoJob.UNDER_WAY, PhotoJob.State.TRACED]
        return redirect("photo-job", job.public_id) if job and unkept else redirect("photo")

    newest = matches_for(member).first()
    waiting = newest if newest and newest.stage == Side.Stage.OPEN else None
    if waiting and not waiting.answer:
        return render(request, "home/match.html", {"side": waiting})

    # Only somebody who has had a match can have a chat.
    if newest and (chat := next(filter(_is_news, inbox_for(member)), None)):
        them = introduction_for(newest if chat == newest else match_for(member, chat.match.public_id))
        return render(request, "home/chat.html", {"side": chat, "them": them})

    if waiting:
        context = {"side": waiting, "them": introduction_for(waiting), "own": own}
        return render(request, "home/answered.html", context)
    if (rated := rating_count(member)) < ENOUGH_RATINGS:
        return render(
            request, "home/rate.html", {"own": own, "rated": rated, "to_go": ENOUGH_RATINGS - rated}
        )
    return render(request, "home/round.html", {"own": own, "status": round_status(member)})


def _is_news(chat: Any) -> bool:
    """Unread messages, or a recent mutual yes that nobody has followed up."""
    return chat.unread or (chat.last_text is None and chat.match.mutual_at > timezone.now() - NEWS_FOR)


@member_required
def you(request: MemberRequest) -> HttpResponse:
    return render(request, "members/you.html", {"own": _own_contour(request.user)})


def _own_contour(member: Member) -> Contour | None:
    return Contour.objects.filter(member=member).only("packed").first()
