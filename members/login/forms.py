"""allauth's forms, in the site's words."""

from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.utils.translation import gettext as _

from members.joining_form import AdmissionForm
from members.login.codes import ResetRequestForm
from members.models import Community


class Plain:
    fields: dict[str, forms.Field]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)  # it only repeats the label
        if "password1" in self.fields:
            self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")


class SignupForm(Plain, allauth.SignupForm, AdmissionForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Community.objects.filter(admission=Community.Admission.INVITE).exists():
            del self.fields["invite_code"]


class LoginForm(Plain, allauth.LoginForm):
    pass


class ResetPasswordForm(Plain, ResetRequestForm):
    pass


class ResetPasswordKeyForm(Plain, allauth.ResetPasswordKeyForm):
    pass


class ChangePasswordForm(Plain, allauth.ChangePasswordForm):
    pass
