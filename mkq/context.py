from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from matching.rounds.holding import held_schedules
from notifications.printed import prints_mail
from organiser.site import site_settings


def site(request: HttpRequest) -> dict[str, object]:
    return {
        "site_name": SimpleLazyObject(lambda: site_settings().site_name),
        "site_url": settings.SITE_URL,
        "organiser": SimpleLazyObject(site_settings),
        "demo": settings.DEMO,
        "prints_mail": prints_mail() and not settings.DEMO,
        "held_schedules": held_schedules,  # fetched only by a page that shows them
    }
