"""Settings that would start a site, but not one that works. Every command warns of them."""

from collections.abc import Iterator
from email.utils import parseaddr
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.core.exceptions import ValidationError

from members.addresses import clean_address
from mkq.hosting.variables import LOCAL_HOSTS
from notifications.printed import prints_mail

SHORTEST_SECRET = 32


def is_public() -> bool:
    return urlsplit(settings.SITE_URL).hostname not in LOCAL_HOSTS


@checks.register()
def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    return [*_secrets(), *(_public_site() if is_public() else [])]


def _secrets() -> Iterator[checks.CheckMessage]:
    secrets = {
        "SECRET_KEY": settings.SECRET_KEY,
        "MKQ_ADDRESS_KEY": "" if settings.ADDRESS_KEY == settings.SECRET_KEY else settings.ADDRESS_KEY,
        "MKQ_METRICS_TOKEN": settings.METRICS_TOKEN,
    }
    for name, secret in secrets.items():
        if 0 < len(secret) < SHORTEST_SECRET:
            hint = "`openssl rand -hex 32` makes a good one."
            yield checks.Warning(f"{name} is short enough to guess.", hint, id="mkq.W001")


def _public_site() -> Iterator[checks.CheckMessage]:
    if not settings.SITE_URL.startswith("https:"):
        yield checks.Warning(
            "MKQ_URL is not HTTPS, so photos and passwords travel in the clear.",
            "Put a proxy with a certificate in front, as docker-compose.yml does.",
            id="mkq.W002",
        )
    if prints_mail():
        yield checks.Warning(
            "EMAIL_URL is not set, so sign-up codes are printed here and reach nobody.",
            "Run `mkq setup`, or set it like smtp+tls://user:password@mail.example.edu:587",
            id="mkq.W003",
        )
    if settings.DEBUG:
        yield checks.Error(
            "MKQ_DEBUG is on, and its error pages would show members' data to anybody.",
            "Unset it.",
            id="mkq.E001",
        )
    try:
        clean_address(parseaddr(settings.DEFAULT_FROM_EMAIL)[1])
    except ValidationError:
        yield checks.Warning(
            f"Mail would come from {settings.DEFAULT_FROM_EMAIL}, which is not an address.",
            "Set MKQ_FROM_EMAIL like no-reply@example.edu",
            id="mkq.W004",
        )
