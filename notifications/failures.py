"""How sending can fail. A failure's text is logged and shown to operators, so it never quotes a server."""

from datetime import timedelta

from django.utils import timezone
from django.utils.http import parse_http_date_safe

LONGEST_WAIT = timedelta(days=1)


class Failure(Exception):
    def __init__(self, what: str, advice: str = "", *, wait: timedelta = timedelta()) -> None:
        super().__init__(what)
        self.advice, self.wait = advice, wait


class SendingRefused(Failure):
    """This notice was not taken. Others may be, and so may this one later, after `wait` at the soonest."""


class Undeliverable(Failure):
    """This notice will never be taken."""


class Unconfirmed(Failure):
    """The whole mail went out, and no answer came back. It has most likely been taken."""


class Outage(Failure):
    """No notice can be sent for now, through no fault of this one. A spent quota comes with a `wait`."""


def retry_after(header: str | None) -> timedelta:
    """HTTP's Retry-After holds seconds or a date (RFC 9110, 10.2.3)."""
    header = (header or "").strip()
    if header.isdecimal():
        seconds = float(header)
    else:
        seconds = (parse_http_date_safe(header) or 0) - timezone.now().timestamp()
    return timedelta(seconds=min(max(seconds, 0), LONGEST_WAIT.total_seconds()))
