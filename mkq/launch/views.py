from datetime import timedelta
from http import HTTPStatus

import qrcode
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import cache_control
from qrcode.image.svg import SvgPathFillImage

from common.limits import TooOften, limit
from contours.models import Contour
from contours.own_look import look_of
from matching.tastes.ratings import ENOUGH_RATINGS, rating_count, rating_state_of
from matching.tastes.your_type import gender_asked, type_of
from members.access import MemberRequest, seeker_required
from mkq.launch import pictures
from mkq.launch.figures import next_round
from mkq.launch.sheet import Brand


@seeker_required
def share(request: MemberRequest) -> HttpResponse:
    member = request.user
    if rating_count(member) < ENOUGH_RATINGS:
        return redirect("your-type")
    has_contour = Contour.objects.filter(member=member).exists()
    context = {"of": gender_asked(member, request.GET.get("of")), "has_contour": has_contour}
    return render(request, "launch/share.html", context)


@seeker_required
def story(request: MemberRequest) -> HttpResponse:
    """Drawn for whoever is logged in and kept nowhere, so its address gives nobody else a picture."""
    member = request.user
    state = rating_state_of(member)
    if state.to_go:
        return redirect("your-type")
    try:
        limit(member, "story", times=20, per=timedelta(minutes=10))
    except TooOften as refusal:
        return HttpResponse(refusal.message, "text/plain; charset=utf-8", HTTPStatus.TOO_MANY_REQUESTS)
    contour = Contour.objects.filter(member=member).first() if request.GET.get("portrait") == "on" else None
    type_ = type_of(state, gender_asked(member, request.GET.get("of")))
    drawn = pictures.story(type_, (contour.points, look_of(member)) if contour else None)
    return HttpResponse(
        drawn, "image/png", headers={"Content-Disposition": 'attachment; filename="type.png"'}
    )


@cache_control(max_age=60)
def link_preview(request: HttpRequest) -> HttpResponse:
    return HttpResponse(pictures.link_preview(Brand.current()), "image/png")


def poster(request: HttpRequest) -> HttpResponse:
    """It holds nothing that the landing page does not, so any member can print one too."""
    code = qrcode.make(settings.SITE_URL, image_factory=SvgPathFillImage).to_string(encoding="unicode")
    context = {"brand": Brand.current(), "code": code, "faces": pictures.parade(), "next_round": next_round()}
    return render(request, "launch/poster.html", context)


urlpatterns = [
    path("your-type/share/", share, name="share"),
    path("your-type/story.png", story, name="story"),
    path("preview.png", link_preview, name="link-preview"),
    path("poster/", poster, name="poster"),
]
