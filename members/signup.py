from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from members.admission import admit, community_admitting
from members.models import Member


class AdmissionForm(forms.Form):
    """What allauth's sign-up, on the page and in the API, asks beside address and password."""

    invite_code = forms.CharField(label=_("Invite code"), required=False, max_length=60)

    field_order = ["email", "password1", "invite_code"]

    def clean(self) -> dict[str, Any]:
        if email := self.cleaned_data.get("email"):
            invite_code = self.cleaned_data.get("invite_code", "")
            self.community = community_admitting(email=email, invite_code=invite_code)
        return self.cleaned_data

    def signup(self, request: HttpRequest, user: Member) -> None:
        admit(member=user, community=self.community)
