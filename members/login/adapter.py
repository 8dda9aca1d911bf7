from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from members.addresses import clean_address
from members.joining import confirm_account
from members.languages import language_of
from members.login.codes import Purpose, forget_codes, waiting_code
from members.login.security_mail import expiry_header, tell_owner
from members.mailboxes import account_for
from members.models import Member
from members.sign_on.only_way import must_sign_on, only_way_for, sign_on_instead, uses_password

# The next page says these better than a banner would.
UNSAID = {
    f"account/messages/{name}.txt"
    for name in ["logged_in", "login_code_sent", "email_confirmed", "email_confirmation_sent"]
}
EXPIRED, GUESSED = "account/messages/process_expired.txt", "too_many_login_attempts"


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        # One answer for all, as a wrong password must look like an address that is still unconfirmed.
        "email_password_mismatch": _(
            "That address and password don’t match a confirmed account. "
            "If you never typed your code, sign up again for a new one."
        ),
    }

    def get_login_stages(self) -> list[str]:
        ours = {"allauth.account.stages.EmailVerificationStage": "members.login.codes.ConfirmAddress"}
        return [ours.get(stage, stage) for stage in super().get_login_stages()]

    def generate_email_verification_code(self) -> str:
        return getattr(self.request, "code_to_mail", "") or super().generate_email_verification_code()

    generate_password_reset_code = generate_email_verification_code

    def clean_email(self, email: str) -> str:
        return email and clean_address(email)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        if sign_on := only_way_for(credentials.get("email", "")):
            raise sign_on_instead(sign_on.community)

    def pre_login(self, request: HttpRequest, user: Member, **login: Any) -> HttpResponse | None:
        """Every login passes here, a passkey's too."""
        signed_on = (login["signal_kwargs"] or {}).get("signed_on")
        if user.confirmed_at and not signed_on and must_sign_on(user):
            messages.error(request, sign_on_instead(user.community).messages[0])
            return redirect("account_login")
        return super().pre_login(request, user, **login)

    def get_reauthentication_methods(self, user: Member) -> list[dict[str, Any]]:
        by_password = user.is_authenticated and uses_password(user)
        wanted = "reauthenticate" if by_password else "reauthenticate_by_code"
        return [method for method in super().get_reauthentication_methods(user) if method["id"] == wanted]

    def login(self, request: HttpRequest, user: Member) -> None:
        # allauth lets nobody this far without a confirmed address.
        try:
            confirm_account(session=request.session, member=user)
        except ValidationError as refusal:
            user.delete()
            request.session.flush()
            messages.error(request, refusal.messages[0])
            raise ImmediateHttpResponse(redirect("account_login")) from None
        forget_codes(request)
        super().login(request, user)

    def send_account_already_exists_mail(self, email: str) -> None:
        # To the account's own address: at some domains, name+1@ is another person than name@.
        account = account_for(email)
        with translation.override(language_of(account) if account else translation.get_language()):
            super().send_account_already_exists_mail(account.email if account else email)

    def send_notification_mail(self, template_prefix: str, user: Member, *args: Any, **kwargs: Any) -> None:
        tell_owner(user, template_prefix.rpartition("/")[2])

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if template_prefix == "account/email/unknown_account" and (sign_on := only_way_for(email)):
            template_prefix, context = "account/email/sign_on_instead", {"community": sign_on.community}
        super().send_mail(template_prefix, email, context | {"site_url": settings.SITE_URL})

    def render_mail(
        self, template_prefix: str, email: str, context: dict[str, Any], headers: dict[str, str] | None = None
    ) -> EmailMessage:
        return super().render_mail(template_prefix, email, context, (headers or {}) | expiry_header(context))

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        ran_out = message_template == EXPIRED or kwargs.get("message") == self.error_messages[GUESSED]
        led_on = request.user.is_authenticated or any(waiting_code(request, purpose) for purpose in Purpose)
        if message_template not in UNSAID and not (ran_out and led_on):
            super().add_message(request, level, message_template, *args, **kwargs)
