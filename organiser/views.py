from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import path, re_path
from django.views.decorators.cache import cache_control

from organiser import logo
from organiser.colours import palette_of
from organiser.documents import Document, is_published
from organiser.models import Logo
from organiser.site import site_settings


def show(request: HttpRequest, document: Document) -> HttpResponse:
    if not is_published(site_settings(), document):
        raise Http404
    return render(request, "organiser/document.html", {"shown": document})


# Each address names its content, so a browser may keep it for good.
kept = cache_control(public=True, max_age=365 * 24 * 60 * 60, immutable=True)


@kept
def accent(request: HttpRequest, colour: str) -> HttpResponse:
    """A file, since the content security policy allows no inline style."""
    rules = render_to_string("organiser/accent.css", {"palette": palette_of(f"#{colour}")})
    return HttpResponse(rules, content_type="text/css")


@kept
def picture(request: HttpRequest, digest: str, draw: Callable[[str], bytes], kind: str) -> HttpResponse:
    try:
        return HttpResponse(draw(digest), content_type=f"image/{kind}")
    except Logo.DoesNotExist:
        raise Http404 from None


# The privacy notice is part of a larger page, which is in `safety`.
urlpatterns = [
    path(f"{document}/", show, {"document": document}, name=document.value)
    for document in Document
    if document != Document.PRIVACY
] + [
    re_path(r"^own/accent-(?P<colour>[0-9a-f]{6})/$", accent, name="accent"),
    path("own/logo-<slug:digest>.webp", picture, {"draw": logo.for_pages, "kind": "webp"}, name="logo"),
    path("own/icon-<slug:digest>.png", picture, {"draw": logo.app_icon, "kind": "png"}, name="app-icon"),
]
