"""What a browser needs to install the site. All of it is rendered without the request: it gets cached."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

PAPER = "#faf5ec"


@cache_control(max_age=60 * 60)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [("192", 192, "any"), ("512", 512, "any"), ("maskable", 512, "maskable")]
    content = {
        "name": settings.SITE_NAME,
        "description": _("Dating on which nobody sees a photo."),
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": [
            {
                "src": static(f"app/icon-{name}.png"),
                "sizes": f"{size}x{size}",
                "type": "image/png",
                "purpose": use,
            }
            for name, size, use in icons
        ],
    }
    return JsonResponse(content, content_type="application/manifest+json")


@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a worker's scope is its own folder."""
    return HttpResponse(render_to_string("notifications/service_worker.js"), content_type="text/javascript")


@cache_control(no_cache=True)
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(render_to_string("notifications/offline.html", {"site_name": settings.SITE_NAME}))
