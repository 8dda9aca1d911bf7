from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from common.forms import ActionForm, posted
from members.access import MemberRequest, newcomer_allowed
from members.consent import consent_of, current_version, give_consent


class ConsentForm(ActionForm):
    agreed = forms.BooleanField(
        label=_("I agree to my face, my ratings and the genders I’d like to meet being used in this way."),
        error_messages={"required": _("We can’t look for matches without your agreement.")},
    )
    version = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        return {"version": self.cleaned_data.get("version", "")}  # the tick is a condition, not an argument


@newcomer_allowed
def consent(request: MemberRequest) -> HttpResponse:
    form = ConsentForm(posted(request))
    if form.run(give_consent, member=request.user):
        return redirect("home")
    context = {
        "refusals": [message for messages in form.errors.values() for message in messages],
        # Never the posted one: a tick has to be given to the words that are now on the page.
        "form": ConsentForm(initial={"version": current_version()}),
        "standing": consent_of(request.user),
    }
    return render(request, "members/consent.html", context)
