"""Sends a notice to a member's browsers, by Web Push (RFC 8030)."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from email.utils import parseaddr
from functools import partial
from http import HTTPStatus
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from notifications.devices import public_key, site_key
from notifications.failures import SendingRefused, retry_after
from notifications.models import Device, Notice
from notifications.news import News, Send
from organiser.site import site_settings

logger = logging.getLogger(__name__)

KEPT_FOR_A_SLEEPING_PHONE = timedelta(days=1)
TIMEOUT = 5
# Apple asks for a new token at most once an hour, and RFC 8292 lets one last a day at most.
TOKEN_REUSED, TOKEN_LASTS = timedelta(hours=1), timedelta(hours=12)
# The subscription has ended, or was made for another key. The browser's next visit makes a new one.
DEAD = {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE}


@contextmanager
def sender() -> Iterator[Send]:
    with requests.Session() as session:
        session.max_redirects = 0  # a redirect could lead away from the known services
        yield partial(_send, session)


def _send(session: requests.Session, notice: Notice, news: News | None) -> bool:
    """Whether there was a device to tell. One is enough: a retry would ring the others again."""
    assert news  # account mail is never pushed
    kept_for = KEPT_FOR_A_SLEEPING_PHONE
    if news.deadline:
        kept_for = min(kept_for, max(news.deadline - timezone.now(), timedelta()))
    content = {
        "title": site_settings().site_name,
        "body": news.subject,
        "url": news.path,
        "tag": notice.kind,
    }
    body = json.dumps(content).ljust(256)  # or its length would tell the service which kind it is
    told, refusal = False, None
    for device in Device.objects.filter(member=notice.member_id, session__expire_date__gt=timezone.now()):
        try:
            told |= _post(session, device, body, kept_for)
        except SendingRefused as error:
            refusal = error
    if refusal and not told:
        raise refusal
    return told


def _post(session: requests.Session, device: Device, body: str, kept_for: timedelta) -> bool:
    from pywebpush import WebPushException, webpush  # slow to import, and the web process never pushes

    service = "{0.scheme}://{0.netloc}".format(urlsplit(device.endpoint))
    busy = f"notifications:busy:{service}"
    if until := cache.get(busy):
        raise SendingRefused("The service asked us to wait", wait=until - timezone.now())
    try:
        webpush(
            {"endpoint": device.endpoint, "keys": {"p256dh": device.p256dh, "auth": device.auth}},
            body,
            # A dozing phone holds anything less. One urgency for all, or it would tell the service the kind.
            headers={"Urgency": "high", **_token_for(service)},
            ttl=int(kept_for.total_seconds()),
            timeout=TIMEOUT,
            requests_session=session,
        )
    except WebPushException as error:
        if error.status_code in DEAD:
            logger.info("%s answered %s, so a device is forgotten", service, error.status_code)
            device.delete()
            return False
        if wait := retry_after(error.retry_after):
            cache.set(busy, timezone.now() + wait, wait.total_seconds())
        raise SendingRefused(f"HTTP {error.status_code}", wait=wait) from None
    except requests.RequestException as error:
        raise SendingRefused(type(error).__name__) from None
    return True


def _token_for(service: str) -> dict[str, str]:
    """The Authorization header, which all workers share."""
    from py_vapid import Vapid

    def sign() -> dict[str, str]:
        claims = {
            "aud": service,
            "sub": f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}",
            "exp": int((timezone.now() + TOKEN_LASTS).timestamp()),
        }
        return Vapid(site_key(), conf={"no-strict": True}).sign(claims)

    name = f"notifications:token:{public_key()}:{service}"
    return cache.get_or_set(name, sign, TOKEN_REUSED.total_seconds()) or {}
