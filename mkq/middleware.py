from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponse]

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


def member_time_zone(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        with timezone.override(getattr(request.user, "time_zone", "") or None):
            return get_response(request)

    return respond
