"""Which accounts may log in. Stored sessions name this class, so moving it would log everybody out."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.http import HttpRequest

from members.models import Member


class ConfirmedAccounts(AuthenticationBackend):
    def authenticate(self, request: HttpRequest, **credentials: Any) -> Member | None:
        # Otherwise a stranger could sign up with an address, log in, and so learn that it was free.
        member = super().authenticate(request, **credentials)
        return member if member and member.confirmed_at else None
