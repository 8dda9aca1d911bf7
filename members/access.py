"""Who may open a page. The API's permissions ask the same question."""

from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Any

from django.contrib.auth import get_user
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from common.views import View
from members.models import Member
from members.models.sessions import SessionStore


class MemberRequest(HttpRequest):
    user: Member


class Obstacle(Enum):
    """What keeps an account from dating, and the page that deals with it."""

    RESTRICTED = "restricted"
    NO_COMMUNITY = "no-community"
    NO_PROFILE = "profile"


def obstacle_for(member: Member) -> Obstacle | None:
    if not member.in_good_standing:
        return Obstacle.RESTRICTED
    if member.community_id is None:
        return Obstacle.NO_COMMUNITY
    return None if member.has_profile else Obstacle.NO_PROFILE


def member_logged_in_by(session_key: str) -> Member | None:
    """For what comes before Django's own check: a socket, or an upload that is still unread."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    member = get_user(request)
    return member if isinstance(member, Member) else None


def _admitting(*obstacles: Obstacle | None) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            obstacle = obstacle_for(request.user)
            return (
                redirect(obstacle.value)
                if obstacle and obstacle not in obstacles
                else view(request, *args, **kwargs)
            )

        return login_required(guarded)

    return decorate


member_required = _admitting()
newcomer_allowed = _admitting(Obstacle.NO_PROFILE)


def seeker_required(view: View) -> View:
    """For rating and taste. Whoever has withdrawn their consent seeks nobody, and home says what to do."""

    @wraps(view)
    def guarded(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return view(request, *args, **kwargs) if request.user.seeks else redirect("home")

    return member_required(guarded)
