from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from common.forms import ActionForm, posted
from members.access import MemberRequest, member_required
from members.models import Move
from members.moving import ask_to_move, confirm_move


class AddressForm(ActionForm):
    email = forms.CharField(
        label=_("New email address"),
        max_length=254,
        widget=forms.TextInput({"inputmode": "email", "autocomplete": "email", "autocapitalize": "none"}),
    )


class CodeForm(ActionForm):
    code = forms.CharField(
        label=_("Code"), max_length=40, widget=forms.TextInput({"autocomplete": "one-time-code"})
    )


@member_required
@reauthentication_required
def move(request: MemberRequest) -> HttpResponse:
    form = AddressForm(posted(request))
    if form.run(ask_to_move, member=request.user):
        return redirect("confirm-move")
    return render(request, "members/move.html", {"form": form})


@member_required
def confirm(request: MemberRequest) -> HttpResponse:
    if not (waiting := Move.objects.filter(member=request.user).first()):
        return redirect("you")
    form = CodeForm(posted(request))
    if form.run(confirm_move, member=request.user):
        messages.success(request, _("Your account has moved. Log in with the new address from now on."))
        # Whoever joined by single sign-on needs a password for once their provider has forgotten them.
        return redirect("you" if request.user.has_usable_password() else "account_set_password")
    return render(request, "members/confirm_move.html", {"form": form, "email": waiting.email})
