"""Who may open a page. The API's permissions ask the same question."""

from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from members.models import Member

View = Callable[..., HttpResponseBase]


class MemberRequest(HttpRequest):
    user: Member


class Hurdle(Enum):
    """What keeps an account from dating, and the page that deals with it."""

    RESTRICTED = "restricted"
    NO_COMMUNITY = "no-community"
    NO_PROFILE = "profile"


def hurdle_for(member: Member) -> Hurdle | None:
    if not member.in_good_standing:
        return Hurdle.RESTRICTED
    if member.community_id is None:
        return Hurdle.NO_COMMUNITY
    return None if member.has_profile else Hurdle.NO_PROFILE


def _admitting(*hurdles: Hurdle | None) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            hurdle = hurdle_for(request.user)
            return (
                redirect(hurdle.value) if hurdle and hurdle not in hurdles else view(request, *args, **kwargs)
            )

        return login_required(guarded)

    return decorate


member_required = _admitting()
newcomer_allowed = _admitting(Hurdle.NO_PROFILE)
