"""Mail about a changed password or second factor, so that nobody takes over an account unnoticed."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.http import http_date
from django.utils.translation import gettext_lazy as _

from members.languages import language_of
from members.models import Member
from organiser.site import site_settings

CODE_LASTS = timedelta(minutes=15)  # allauth's settings give its codes the same
# By allauth's names, where it has one.
CHANGES = {
    "password_changed": _("Your password was changed"),
    "password_set": _("Your password was changed"),
    "password_reset": _("Your password was reset"),
    "totp_activated": _("An authenticator app was added to your account"),
    "totp_deactivated": _("Your authenticator app was removed"),
    "webauthn_added": _("A passkey was added to your account"),
    "webauthn_removed": _("A passkey was removed from your account"),
    "recovery_codes_generated": _("Your recovery codes were replaced"),
    "sign_on_tied": _("Your account now also opens by single sign-on"),
    "second_factors_removed": _("An admin removed your passkeys and codes"),
}


def tell_owner(member: Member, change: str) -> None:
    """It needs no request, as commands call it too."""
    with translation.override(language_of(member)):
        send_account_mail("security", str(CHANGES[change]), to=member.email)


def send_account_mail(template: str, heading: str, *, to: str, **more: str) -> None:
    context = {
        "heading": heading,
        "site_name": site_settings().site_name,
        "site_url": settings.SITE_URL,
        **more,
    }
    text, html = (
        render_to_string(f"account/email/{template}.txt", context | {"layout": f"notifications/mail.{form}"})
        for form in ["txt", "html"]
    )
    mail = EmailMultiAlternatives(heading, text.strip(), to=[to], headers=expiry_header(context))
    mail.attach_alternative(html, "text/html")
    mail.send()


def expiry_header(context: dict[str, Any]) -> dict[str, str]:
    """By this the outbox knows not to send a code that has run out."""
    return {"Expires": http_date((timezone.now() + CODE_LASTS).timestamp())} if context.get("code") else {}
