from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from matching.matches.answers import answer_match, mark_opened
from matching.matches.fetching import match_for
from matching.matches.hand import hand_of
from matching.matches.introductions import introduction_for
from matching.matches.meetings import say_if_met, was_asked
from matching.models.matches import Answer
from members.access import MemberRequest, member_required


@member_required
def match(request: MemberRequest, public_id: UUID) -> HttpResponse:
    side = match_for(request.user, public_id)
    first_look = side.opened_at is None
    mark_opened(side=side)
    them = introduction_for(side)
    context: dict[str, Any] = {"side": side, "them": them, "first_look": first_look}
    hand = hand_of(request.user)
    if card := hand.card_of(side):
        context |= {"hand": hand, "card": card, "next_card": hand.next_after(side)}
    return render(request, f"matching/match_{side.stage}.html", context)


@require_POST
@member_required
def answer(request: MemberRequest, public_id: UUID) -> HttpResponse:
    side = match_for(request.user, public_id)
    if request.POST.get("answer") not in Answer.values:
        raise BadRequest
    try:
        answer_match(side=side, answer=Answer(request.POST["answer"]))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("match", public_id)


@require_http_methods(["GET", "POST"])
@member_required
def met(request: MemberRequest, public_id: UUID) -> HttpResponse:
    side = match_for(request.user, public_id)
    if not was_asked(side):
        return redirect("match", public_id)
    if request.method == "GET":
        return render(request, "matching/met.html", {"side": side})
    try:
        say_if_met(side=side, met=request.POST.get("met", ""))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("met", public_id)


urlpatterns = [
    path("matches/<uuid:public_id>/", match, name="match"),
    path("matches/<uuid:public_id>/answer/", answer, name="answer"),
    path("matches/<uuid:public_id>/met/", met, name="met"),
]
