"""allauth's pages that wait for a mailed code, each with a way on when the code is late or has run out."""

from urllib.parse import urlsplit

from allauth.account import views as allauth
from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from common.limits import TooOften
from common.views import View
from members.login.codes import RESEND, Purpose, waiting_code

STARTS = {Purpose.SIGNUP: "account_signup", Purpose.RESET: "account_reset_password"}


def _with_a_way_on(view: View, purpose: Purpose) -> View:
    def page(request: HttpRequest) -> HttpResponseBase:
        if request.POST.get("action") == "resend":
            return _resend(request, purpose)
        response = view(request)
        # That is where allauth sends whoever has no code to type.
        exits = map(reverse, ["account_login", "account_reset_password", "account_email"])
        if urlsplit(response.get("Location", "")).path not in exits:
            return response
        if waiting := waiting_code(request, purpose):
            context = {"email": waiting["email"], "start": STARTS[purpose]}
            return render(request, "account/code_ran_out.html", context)
        return redirect("home") if request.user.is_authenticated else response

    return page


def _resend(request: HttpRequest, purpose: Purpose) -> HttpResponseBase:
    if not (waiting := waiting_code(request, purpose)):
        return redirect("home" if request.user.is_authenticated else STARTS[purpose])
    try:
        RESEND[purpose](request, waiting)
    except TooOften as refusal:
        messages.error(request, refusal.messages[0])
    else:
        messages.success(request, _("We’ve written again."))
    return redirect(request.get_full_path())


confirm_address = _with_a_way_on(allauth.email_verification_sent, Purpose.SIGNUP)
confirm_reset = _with_a_way_on(allauth.confirm_password_reset_code, Purpose.RESET)
complete_reset = _with_a_way_on(allauth.complete_password_reset, Purpose.RESET)
