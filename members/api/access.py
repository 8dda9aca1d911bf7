"""Who may call the API."""

from typing import Any

from allauth.headless.contrib.rest_framework.authentication import XSessionTokenAuthentication
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from members.access import Obstacle, obstacle_for
from members.models import Member

REFUSALS = {
    Obstacle.RESTRICTED: _("This account is suspended or banned."),
    Obstacle.NO_COMMUNITY: _("This account belongs to no community."),
    Obstacle.NO_PROFILE: _("Fill in your profile first."),
}


class ApiRequest(Request):
    user: Member


class TokenAuthentication(XSessionTokenAuthentication):
    """A token is a session's key, so logging out and changing the password end it alike."""

    allow_anonymous_users = allow_invalid_session_tokens = False


class IsMember(IsAuthenticated):
    tolerated: Obstacle | None = None

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.user, Member):
            return False
        obstacle = obstacle_for(request.user)
        if obstacle and obstacle != self.tolerated:
            raise PermissionDenied(REFUSALS[obstacle], code=obstacle.name.lower())
        return True


class IsMemberOrNewcomer(IsMember):
    tolerated = Obstacle.NO_PROFILE


class IsSeeker(IsMember):
    """Not one who has withdrawn their consent, and with it the genders that they seek."""

    def has_permission(self, request: Request, view: Any) -> bool:
        admitted = super().has_permission(request, view)
        if admitted and not request.user.seeks:  # type: ignore[union-attr]
            message = _("Give your consent, and say whom you’d like to meet, first.")
            raise PermissionDenied(message, code="no_consent")
        return admitted
