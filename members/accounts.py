"""Which accounts may log in. Stored sessions name this class, so moving it would log everybody out."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest

from members.models import Member
from members.passwords import even_out, noting_hashers, renew_hash
from members.sign_on.only_way import must_sign_on


class ConfirmedAccounts(AuthenticationBackend):
    def authenticate(self, request: HttpRequest, **credentials: Any) -> Member | None:
        if not (password := credentials.get("password")):
            return None
        with noting_hashers() as used:
            member = super().authenticate(request, **credentials)
        # Otherwise a stranger could sign up with an address, log in, and so learn that it was free.
        if not (member and member.confirmed_at) or must_sign_on(member):
            even_out(used)
            return None
        # Not when a password is only asked again: that request would save its session with the old tie.
        if SESSION_KEY not in getattr(request, "session", {}):
            renew_hash(member=member, password=password)
        return member
