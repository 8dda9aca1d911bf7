from contextlib import suppress
from typing import Any

from allauth.account.forms import BaseSignupForm
from django import forms
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from members.joining import admit, claim_account, community_admitting
from members.mailboxes import account_for
from members.models import Member
from members.sign_on.only_way import check_takes_passwords


class AdmissionForm(BaseSignupForm):
    """What sign-up, on the page and in the API, adds to allauth's."""

    invite_code = forms.CharField(label=_("Invite code"), required=False, max_length=60)

    field_order = ["email", "password1", "invite_code"]

    def clean(self) -> dict[str, Any]:
        typed = super().clean()
        if email := typed.get("email"):
            self.community = community_admitting(email=email, invite_code=typed.get("invite_code", ""))
            check_takes_passwords(self.community)
        return typed

    def try_save(self, request: HttpRequest) -> Any:
        typed = self.cleaned_data
        password = typed.get("password1") or typed["password"]
        if account_for(typed["email"]):
            make_password(password)  # as a new account would, or a stopwatch could tell who is a member
            self.account_already_exists = True
        elif abandoned := Member.objects.filter(email=typed["email"], confirmed_at=None).first():
            claim_account(
                session=request.session, member=abandoned, password=password, community=self.community
            )
            return abandoned, None
        with suppress(IntegrityError):  # the same address, sent twice at once
            return super().try_save(request)
        self.account_already_exists = True
        return super().try_save(request)

    def signup(self, request: HttpRequest, user: Member) -> None:
        admit(member=user, community=self.community)
