"""What a browser needs to install the site. All of it is rendered without the request: it gets cached."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from organiser.logo import ICON_SIDE
from organiser.site import site_settings

PAPER = "#faf5ec"


@cache_control(max_age=60 * 60)
def manifest(request: HttpRequest) -> HttpResponse:
    organiser = site_settings()
    content = {
        "name": organiser.site_name,
        "description": organiser.tagline or _("Dating on which nobody sees a photo."),
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": [
            {"src": url, "sizes": f"{size}x{size}", "type": "image/png", "purpose": use}
            for url, size, use in _icons(organiser.logo_digest)
        ],
    }
    return JsonResponse(content, content_type="application/manifest+json")


def _icons(logo_digest: str) -> list[tuple[str, int, str]]:
    if logo_digest:
        return [(reverse("app-icon", args=[logo_digest]), ICON_SIDE, use) for use in ("any", "maskable")]
    icons = [("192", 192, "any"), ("512", 512, "any"), ("maskable", 512, "maskable")]
    return [(static(f"app/icon-{name}.png"), size, use) for name, size, use in icons]


@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a worker's scope is its own folder."""
    return HttpResponse(render_to_string("notifications/service_worker.js"), content_type="text/javascript")


@cache_control(no_cache=True)
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(
        render_to_string("notifications/offline.html", {"site_name": site_settings().site_name})
    )
