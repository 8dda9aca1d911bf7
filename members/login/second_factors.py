"""Passkeys and authenticator apps. Staff need one, and members may have one."""

from typing import Any

from allauth.mfa.base import forms as base_forms
from allauth.mfa.models import Authenticator
from allauth.mfa.totp import forms as totp_forms
from allauth.mfa.webauthn import forms as passkey_forms
from django import forms
from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError

from common.small_json import parse_json
from members.login.forms import Plain
from members.login.security_mail import tell_owner
from members.models import Member


def has_second_factor(member: Member) -> bool:
    return Authenticator.objects.filter(user=member).exclude(type=Authenticator.Type.RECOVERY_CODES).exists()


@transaction.atomic
def remove_second_factors(*, member: Member) -> None:
    """For somebody who has lost theirs. Their password alone then logs them in."""
    removed, _kinds = Authenticator.objects.filter(user=member).delete()
    if removed:
        tell_owner(member, "second_factors_removed")


class CodeField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return "".join(str(super().to_python(value)).split())  # apps show a code as 123 456


class CodeForm(Plain):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        typing = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"})
        self.fields["code"] = CodeField(label=_("Code"), widget=typing)


class AuthenticateForm(CodeForm, base_forms.AuthenticateForm):
    pass


class ActivateAppForm(CodeForm, totp_forms.ActivateTOTPForm):
    def __init__(self, data: Any = None, **kwargs: Any) -> None:
        # allauth draws a new key for every unbound form, and a phone reloads the page on switching apps.
        super().__init__(data=data or {}, **kwargs)
        self.is_bound = data is not None


class CredentialField(forms.JSONField):
    """Django's field fails with a server error on JSON that is nested deeply."""

    widget = forms.HiddenInput

    def to_python(self, value: Any) -> Any:
        try:
            return parse_json(value) if value else None
        except ParseError:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid") from None

    def bound_data(self, data: Any, initial: Any) -> None:
        """A credential counts once, so none is shown again."""


class AddPasskeyForm(passkey_forms.AddWebAuthnForm):
    credential = CredentialField()


class PasskeyAsSecondFactorForm(passkey_forms.AuthenticateWebAuthnForm):
    credential = CredentialField()


class PasskeyLoginForm(passkey_forms.LoginWebAuthnForm):
    credential = CredentialField()
