"""Authentication, permissions and paging for every API view."""

from typing import Any

from allauth.headless.contrib.rest_framework.authentication import XSessionTokenAuthentication
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import PermissionDenied
from rest_framework.pagination import CursorPagination
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from members.access import Hurdle, hurdle_for
from members.models import Member

REFUSALS = {
    Hurdle.RESTRICTED: _("This account is suspended or banned."),
    Hurdle.NO_COMMUNITY: _("This account belongs to no community."),
    Hurdle.NO_PROFILE: _("Fill in your profile first."),
}


class ApiRequest(Request):
    user: Member


def validated(shape: type[Serializer], data: Any, *, partial: bool = False) -> dict[str, Any]:
    given = shape(data=data, partial=partial)
    given.is_valid(raise_exception=True)
    return given.validated_data


class TokenAuthentication(XSessionTokenAuthentication):
    """A token is a session's key, so logging out and changing the password end it alike."""

    allow_anonymous_users = allow_invalid_session_tokens = False


class IsMember(IsAuthenticated):
    tolerated: Hurdle | None = None

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.user, Member):
            return False
        hurdle = hurdle_for(request.user)
        if hurdle and hurdle != self.tolerated:
            raise PermissionDenied(REFUSALS[hurdle], code=hurdle.name.lower())
        return True


class IsMemberOrNewcomer(IsMember):
    tolerated = Hurdle.NO_PROFILE


class NewestFirst(CursorPagination):
    ordering = "-pk"
    page_size = 30
