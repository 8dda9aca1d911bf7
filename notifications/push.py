"""Sends a notice to a member's browsers, by Web Push (RFC 8030)."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from email.utils import parseaddr
from functools import partial
from http import HTTPStatus

import requests
from django.conf import settings
from django.utils import timezone

from notifications.devices import site_key
from notifications.failures import SendingRefused
from notifications.models import Device, Notice
from notifications.news import News, Send

KEPT_FOR_A_SLEEPING_PHONE = timedelta(days=1)
TIMEOUT = 5


@contextmanager
def sender() -> Iterator[Send]:
    with requests.Session() as session:
        session.max_redirects = 0  # a redirect could lead away from the known services
        yield partial(_send, session)


def _send(session: requests.Session, notice: Notice, news: News | None) -> bool:
    """Whether there was a device to tell. One is enough: a retry would ring the others again."""
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush  # slow to import, and the web process never pushes

    assert news  # account mail is never pushed
    kept_for = KEPT_FOR_A_SLEEPING_PHONE
    if news.deadline:
        kept_for = min(kept_for, max(news.deadline - timezone.now(), timedelta()))
    content = {
        "title": settings.SITE_NAME,
        "body": news.subject,
        "url": news.path,
        "tag": notice.kind,
    }
    told, trouble = False, ""
    for device in Device.objects.filter(member=notice.member_id):
        try:
            webpush(
                {"endpoint": device.endpoint, "keys": {"p256dh": device.p256dh, "auth": device.auth}},
                json.dumps(content).ljust(256),  # or its length would tell the service which kind it is
                vapid_private_key=Vapid(site_key(), conf={"no-strict": True}),
                vapid_claims={"sub": f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}"},
                ttl=int(kept_for.total_seconds()),
                timeout=TIMEOUT,
                requests_session=session,
            )
            told = True
        except WebPushException as error:
            if error.status_code in {HTTPStatus.NOT_FOUND, HTTPStatus.GONE}:
                device.delete()
            else:
                trouble = f"HTTP {error.status_code}"
        except requests.RequestException as error:
            trouble = type(error).__name__
    if trouble and not told:
        raise SendingRefused(trouble)
    return told
