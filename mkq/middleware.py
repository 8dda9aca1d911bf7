from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from common.views import Handler
from mkq import errors

POLICY = "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'"
STYLED_INLINE = ("/admin/", "/api/v1/docs/")


def private_pages(get_response: Handler) -> Handler:
    """Keep pages out of caches, and keep other sites out of pages."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        styles = "; style-src 'self' 'unsafe-inline'" if request.path.startswith(STYLED_INLINE) else ""
        response.setdefault("Content-Security-Policy", POLICY + styles)
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return respond


def no_blank_refusals(get_response: Handler) -> Handler:
    """Django has no handler for a 405, and answers with an empty page."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if (
            response.status_code == HTTPStatus.METHOD_NOT_ALLOWED
            and request.method == "GET"
            and not response.content
        ):
            response.content = errors.only_a_form(request).content
        return response

    return respond


def member_time_zone(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        with timezone.override(getattr(request.user, "time_zone", "") or None):
            return get_response(request)

    return respond
