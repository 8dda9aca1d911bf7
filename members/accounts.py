from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import redirect

from members.addresses import clean_address
from members.admission import confirm_account
from members.mailboxes import account_for
from members.models import Member

# The next page says these better than a banner would.
UNSAID = {
    f"account/messages/{name}.txt" for name in ["logged_in", "email_confirmed", "email_confirmation_sent"]
}


class ConfirmedAccounts(AuthenticationBackend):
    def authenticate(self, request: HttpRequest, **credentials: Any) -> Member | None:
        # Otherwise a stranger could sign up with an address, log in, and so learn that it was free.
        member = super().authenticate(request, **credentials)
        return member if member and member.confirmed_at else None


class AccountAdapter(DefaultAccountAdapter):
    def clean_email(self, email: str) -> str:
        return email and clean_address(email)

    def login(self, request: HttpRequest, user: Member) -> None:
        # allauth lets nobody this far without a confirmed address.
        try:
            confirm_account(session=request.session, member=user)
        except ValidationError as refusal:
            user.delete()
            request.session.flush()
            messages.error(request, refusal.messages[0])
            raise ImmediateHttpResponse(redirect("account_login")) from None
        super().login(request, user)

    def send_account_already_exists_mail(self, email: str) -> None:
        # A new account costs a password hash. Skipping it here would let a stopwatch tell who is a member.
        make_password(email)
        # To the account's own address: at some domains, name+1@ is another person than name@.
        account = account_for(email)
        super().send_account_already_exists_mail(account.email if account else email)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        super().send_mail(template_prefix, email, context | {"site_url": settings.SITE_URL})

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **kwargs)
