"""Providers' HTTP APIs and quotas. The settings import this, so it imports no model."""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import parse_qsl, unquote

from django.core.exceptions import ValidationError

Quota = dict[timedelta, int]

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
PERIODS = {"m": MINUTE, "min": MINUTE, "minute": MINUTE, "h": HOUR, "hour": HOUR, "d": DAY, "day": DAY}
LIMIT = re.compile(r"([1-9]\d{0,2}(?:[,. ]\d{3})+|[1-9]\d*) ?(?:/|per |an? ) ?([a-z]+)(?:[,; ]+(?:and )?|$)")

# By django-anymail's names: the provider's secret, and the options that may follow it.
APIS = {
    "brevo": ("api_key", ["api_url"]),
    "mailgun": ("api_key", ["api_url", "sender_domain"]),
    "postmark": ("server_token", ["api_url", "message_stream"]),
    "resend": ("api_key", ["api_url"]),
}
EXCHANGE_ONLINE = "smtp.office365.com"
QUOTAS = {
    EXCHANGE_ONLINE: {MINUTE: 30, DAY: 10_000},
    "smtp.gmail.com": {DAY: 2_000},
    "smtp-relay.gmail.com": {DAY: 10_000},
}
FREE_GMAIL = {DAY: 500}


def api_named(url: str) -> str:
    """The provider in brevo://KEY and the like, or else nothing."""
    scheme, separator, _rest = url.lower().partition("://")
    return scheme if separator and scheme in APIS else ""


def api_settings(url: str) -> dict[str, Any]:
    provider = api_named(url)
    secret, known = APIS[provider]
    key, _, query = url.partition("://")[2].partition("?")
    key, options = unquote(key.removesuffix("/")), dict(parse_qsl(query))
    if not re.fullmatch(r"[!-~]+", key) or "@" in key or options.keys() - known:
        raise ValidationError(f"It should look like {provider}://KEY. Its options are {' and '.join(known)}.")
    return {
        "EMAIL_BACKEND": f"anymail.backends.{provider}.EmailBackend",
        "EMAIL_HOST": provider.title(),
        "MAIL_OPTIONS": {secret: key, **options},
    }


def quota(typed: str) -> Quota:
    text = " ".join(typed.lower().split())
    if text == "none":
        return {}
    limits = LIMIT.findall(text)
    if LIMIT.sub("", text) or any(period not in PERIODS for _most, period in limits):
        raise ValidationError(f"It should look like 30/minute, 600/hour, 10000/day, or none, not {typed!r}.")
    return {PERIODS[period]: int(re.sub(r"\D", "", most)) for most, period in limits}


def usual_quota(mail: dict[str, Any]) -> Quota:
    host, user = mail.get("EMAIL_HOST", ""), mail.get("EMAIL_HOST_USER") or ""
    if host == "smtp.gmail.com" and user.lower().partition("@")[2] in {"", "gmail.com", "googlemail.com"}:
        return FREE_GMAIL
    return QUOTAS.get(host, {})


def usual_connections(mail: dict[str, Any]) -> int:
    return 3 if mail.get("EMAIL_HOST") == EXCHANGE_ONLINE else 10
