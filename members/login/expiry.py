"""A page may outlast the login that it was made for."""

from urllib.parse import urlencode, urlsplit

from django.contrib import messages
from django.contrib.auth import REDIRECT_FIELD_NAME
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from common.views import Handler


@require_safe
def current_login(request: HttpRequest) -> JsonResponse:
    """What a page asks before it sends a form, and after the API has turned it away."""
    return JsonResponse({"member": getattr(request.user, "public_id", None), "csrf": get_token(request)})


def back_to_the_form(get_response: Handler) -> Handler:
    """Have login lead to the page that held a form, since the form's own address may take only posts."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method != "POST":
            return response
        login = urlsplit(response.get("Location", ""))
        sent_to_log_in = QueryDict(login.query).get(REDIRECT_FIELD_NAME) == request.get_full_path()
        if not sent_to_log_in or request.user.is_authenticated:
            return response
        messages.warning(request, _("You had been logged out, so that wasn’t sent. Log in, then try again."))
        return redirect(f"{login.path}?{urlencode({REDIRECT_FIELD_NAME: _page_before(request)})}")

    return respond


def _page_before(request: HttpRequest) -> str:
    here, referer = request.build_absolute_uri("/"), request.headers.get("Referer", "")
    return f"/{referer.removeprefix(here)}" if referer.startswith(here) else reverse("home")
