"""The mailed codes that confirm an address or reset a password, and asking for one again.

allauth forgets a code after 15 minutes or three wrong tries. The session remembers what it was for,
so that asking again can start allauth's step afresh, with its full time and tries.
"""

import time
from collections.abc import Callable
from enum import StrEnum
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.forms import ResetPasswordForm
from allauth.account.stages import EmailVerificationStage
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.http import HttpRequest
from django.utils.translation import gettext as _

from common.limits import TooOften
from members.models import Member
from members.sign_on.only_way import must_sign_on

REPEATED_FOR = 60 * 60
REMEMBERED_FOR = 24 * 60 * 60  # less than an unconfirmed account is kept


class Purpose(StrEnum):
    """Each is a key in the session."""

    SIGNUP = "signup_code"
    RESET = "reset_code"


def expect_code(request: HttpRequest, purpose: Purpose, *, email: str, member: Member | None) -> None:
    """Choose the code that allauth is about to mail: the last one again, as that may still be on its way."""
    about = {"email": email, "account": _fingerprint(member)}
    now = time.time()
    waiting = waiting_code(request, purpose)
    if not (waiting and about.items() <= waiting.items()):
        waiting = about | {"since": now, "made": 0}
    if now - waiting["made"] > REPEATED_FOR:
        waiting |= {"code": get_adapter().generate_login_code(), "made": now}
    request.session[purpose] = waiting
    request.code_to_mail = waiting["code"]  # type: ignore[attr-defined]


def waiting_code(request: HttpRequest, purpose: Purpose) -> dict[str, Any] | None:
    waiting = request.session.get(purpose)
    if waiting and time.time() - waiting["since"] > REMEMBERED_FOR:
        del request.session[purpose]
    return request.session.get(purpose)


def forget_codes(request: HttpRequest) -> None:
    for purpose in Purpose:
        request.session.pop(purpose, None)


def resend_signup_code(request: HttpRequest, waiting: dict[str, Any]) -> None:
    email = waiting["email"]
    _within_limit(request, action="confirm_email", key=email, dry_run=True)  # allauth counts it
    member = Member.objects.filter(email=email, confirmed_at=None).first()
    # With no account to confirm, allauth goes through the same motions and mails "already signed up".
    perform_login(
        request, member if _fingerprint(member) == waiting["account"] else None, signup=True, email=email
    )


def resend_reset_code(request: HttpRequest, waiting: dict[str, Any]) -> None:
    form = ResetRequestForm({"email": waiting["email"]})
    _within_limit(request, action="reset_password", key=waiting["email"].lower())
    if form.is_valid():
        form.save(request)


RESEND: dict[Purpose, Callable[[HttpRequest, dict[str, Any]], None]] = {
    Purpose.SIGNUP: resend_signup_code,
    Purpose.RESET: resend_reset_code,
}


def _within_limit(request: HttpRequest, **limit: Any) -> None:
    if not ratelimit.consume(request, **limit):
        message = _(
            "We can’t send it again just yet, as an address gets only so many codes a minute and an hour. "
            "Look in your spam folder, or ask again later."
        )
        raise TooOften(message, code="too_often")


def _fingerprint(member: Member | None) -> str:
    """It changes with the password, so a code is never repeated across a reset, or for another account."""
    return member.get_session_auth_hash() if member else ""


class ResetRequestForm(ResetPasswordForm):
    def save(self, request: HttpRequest, **kwargs: Any) -> str:
        self.users: list[Member] = [member for member in self.users if not must_sign_on(member)]
        member = next(iter(self.users), None)
        expect_code(request, Purpose.RESET, email=self.cleaned_data["email"], member=member)
        return super().save(request, **kwargs)


class ConfirmAddress(EmailVerificationStage):
    def is_resumable(self, request: HttpRequest) -> bool:
        """Waiting for a code keeps nobody from the login page, where "already signed up" sends them."""
        return False

    def handle(self) -> Any:
        if self.login.signup:
            member = self.login.user
            email = member.email if member else self.login.email
            expect_code(self.request, Purpose.SIGNUP, email=email, member=member)
        return super().handle()
