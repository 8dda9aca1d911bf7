"""The way to a provider and back."""

from collections.abc import Callable
from functools import wraps

from allauth.account.utils import get_next_redirect_url
from allauth.core import ratelimit
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.openid_connect import views as openid
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe
from requests import RequestException

from common.views import View
from members.access import MemberRequest
from members.models import SignOn
from members.sign_on.adapter import app_for
from members.sign_on.only_way import must_sign_on
from members.sign_on.refusals import SignOnRefused, note_trouble

OIDC, SAML = SignOn.Protocol.OIDC, SignOn.Protocol.SAML
Step = Callable[[HttpRequest, SignOn], HttpResponse]


def _step(*protocols: str) -> Callable[[Step], View]:
    """Find the community's sign-on, and bring a refusal back to the login page."""

    def decorate(step: Step) -> View:
        @wraps(step)
        def view(request: HttpRequest, **named: int) -> HttpResponse:
            [pk] = named.values()  # each of allauth's providers has its own name for it
            offered = SignOn.objects.exclude(use=SignOn.Use.OFF).select_related("community")
            sign_on = get_object_or_404(offered, pk=pk, protocol__in=protocols)
            try:
                return step(request, sign_on)
            except PermissionDenied:  # allauth's word for an answer to nothing that this browser asked
                refusal = SignOnRefused("stale")
            except SignOnRefused as raised:
                refusal = raised
            if request.user.is_authenticated:  # they went back, or reloaded
                return redirect("home")
            if refusal.cause:
                note_trouble(sign_on=sign_on, cause=refusal.cause)
            messages.error(request, refusal.message(sign_on))
            return redirect("account_login")

        return view

    return decorate


@require_POST
@_step(OIDC, SAML)
def start(request: HttpRequest, sign_on: SignOn) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    if too_often := ratelimit.consume_or_429(request, action="login"):
        return too_often
    if sign_on.protocol == SAML:
        from members.sign_on import saml

        saml.load_metadata(sign_on)
    provider = app_for(sign_on).get_provider(request)
    try:
        onward = provider.redirect(request, AuthProcess.LOGIN, get_next_redirect_url(request)).url
    except RequestException as error:
        raise SignOnRefused("unreachable", str(error)) from error
    # form-action 'self' also covers a form's redirects, however many hosts a provider's login takes.
    # So the form ends on a page of ours, which then moves on.
    response = render(request, "sign_on/leaving.html", {"community": sign_on.community, "onward": onward})
    response["Refresh"] = f"0; url={onward}"
    return response


@require_safe
@_step(OIDC)
def openid_callback(request: HttpRequest, sign_on: SignOn) -> HttpResponse:
    return openid.callback(request, provider_id=str(sign_on.pk))


@csrf_exempt  # the provider's page posts it
@sensitive_post_parameters()
@require_POST
@_step(SAML)
def saml_answer(request: HttpRequest, sign_on: SignOn) -> HttpResponse:
    from members.sign_on import saml

    return ratelimit.consume_or_429(request, action="login") or saml.hold_answer(request, sign_on)


@require_safe
@_step(SAML)
def saml_finish(request: HttpRequest, sign_on: SignOn) -> HttpResponse:
    from members.sign_on import saml

    return saml.read_answer(request, sign_on)


@require_safe
def saml_metadata(request: HttpRequest, organization_slug: int) -> HttpResponse:
    """Also while it is not offered, as IT needs this first."""
    sign_on = get_object_or_404(SignOn, pk=organization_slug, protocol=SAML)
    from members.sign_on import saml

    return HttpResponse(saml.own_metadata(sign_on), content_type="application/samlmetadata+xml")


@login_required
def no_password(request: MemberRequest) -> HttpResponse:
    """Where allauth sends whoever has no password to change."""
    if request.user.has_usable_password():
        return redirect("account_change_password")
    return render(request, "sign_on/no_password.html", {"must_sign_on": must_sign_on(request.user)})
