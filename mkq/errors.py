"""Error pages, which under /api/ come in the API's own format."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from common.api.errors import error_body
from organiser.models import SiteSettings
from organiser.site import site_settings


def _error(request: HttpRequest, status: HTTPStatus, title: str, advice: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(error_body(status, status.name.lower(), f"{title}. {advice}"), status=status)
    # Rendered without the request: the database may be the very thing that is broken.
    organiser = SiteSettings() if status == HTTPStatus.INTERNAL_SERVER_ERROR else site_settings()
    context = {"title": title, "advice": advice, "site_name": organiser.site_name, "organiser": organiser}
    return HttpResponse(render_to_string("error.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, HTTPStatus.BAD_REQUEST, _("We couldn’t read that"), _("Go back and try again."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(
        request, HTTPStatus.FORBIDDEN, _("This isn’t open to you"), _("Your account can’t do that.")
    )


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("Go back, reload the page and try again. Cookies need to be allowed for this site.")
    return _error(request, HTTPStatus.FORBIDDEN, _("That form has expired"), advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("The link may be old, or meant for somebody else.")
    return _error(request, HTTPStatus.NOT_FOUND, _("There’s nothing here"), advice)


def only_a_form(request: HttpRequest) -> HttpResponse:
    advice = _("This address only takes a form. Nothing was changed.")
    return _error(request, HTTPStatus.METHOD_NOT_ALLOWED, _("There’s no page here"), advice)


def too_often(request: HttpRequest) -> HttpResponse:
    advice = _("Wait a few minutes, then try again.")
    return _error(request, HTTPStatus.TOO_MANY_REQUESTS, _("That was a lot of tries"), advice)


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _("The fault is ours. Please try again in a minute.")
    return _error(request, HTTPStatus.INTERNAL_SERVER_ERROR, _("Something went wrong"), advice)
