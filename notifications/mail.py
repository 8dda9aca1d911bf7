"""Writes a notice as a mail, and hands it to the mail server."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.header import decode_header, make_header
from email.utils import formataddr, parseaddr
from functools import partial
from queue import Empty, LifoQueue
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac

from notifications.models import Notice
from notifications.news import News, Send
from notifications.preferences import OPTIONAL, unsubscribe_url
from notifications.replies import MAIL_ERRORS, failure_for
from organiser.site import site_settings

HandOver = Callable[[EmailMultiAlternatives], bool]


def write(notice: Notice, news: News | None) -> EmailMultiAlternatives:
    # The id is the same on every try, so a mailbox can drop the copy that a crash in mid-send would cause.
    name = salted_hmac("notice", f"{notice.pk} {notice.created_at.timestamp()}").hexdigest()
    headers = {
        "Message-ID": f"<{name}@{urlsplit(settings.SITE_URL).hostname}>",
        "Auto-Submitted": "auto-generated",
    }
    address, subject, text, html = notice.address, notice.subject, notice.text, notice.html
    if news and (member := notice.member):
        context = {
            "news": news,
            "site_name": site_settings().site_name,
            "site_url": settings.SITE_URL,
        }
        if notice.kind in OPTIONAL:
            context["unsubscribe_url"] = link = unsubscribe_url(member, notice.kind)
            headers |= {
                "List-Unsubscribe": f"<{link}>",
                "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            }
        address, subject = member.email, news.subject
        text, html = (
            render_to_string("notifications/notice.txt", context | {"layout": f"notifications/mail.{form}"})
            for form in ["txt", "html"]
        )
    mail = EmailMultiAlternatives(subject, text.strip(), _from(), [address], headers=headers)
    if html:
        mail.attach_alternative(html, "text/html")
    return mail


def _from() -> str:
    """Under the organiser's name for the site, unless the sender was given a name of its own."""
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    if site_settings().name and str(make_header(decode_header(name))) == settings.SITE_NAME:
        return formataddr((site_settings().name, address))
    return settings.DEFAULT_FROM_EMAIL


def new_transport() -> BaseEmailBackend:
    return get_connection(settings.MAIL_TRANSPORT, **settings.MAIL_OPTIONS)


@contextmanager
def sender() -> Iterator[Send]:
    with connections() as hand_over:
        yield lambda notice, news: hand_over(write(notice, news))


@contextmanager
def connections() -> Iterator[HandOver]:
    """Takes any number of written mails, over one connection for each thread that is sending at the time."""
    idle: LifoQueue[BaseEmailBackend] = LifoQueue()
    try:
        yield partial(_hand_over, idle)
    finally:
        while not idle.empty():
            _hang_up(idle.get())


def _hand_over(idle: LifoQueue[BaseEmailBackend], mail: EmailMultiAlternatives) -> bool:
    try:
        transport = idle.get_nowait()
    except Empty:
        transport = new_transport()
    try:
        transport.open()
        transport.send_messages([mail])
    except MAIL_ERRORS as error:
        _hang_up(transport)  # the server may have done so already
        raise failure_for(error) from None
    idle.put(transport)
    return True


def _hang_up(transport: BaseEmailBackend) -> None:
    with suppress(OSError):
        transport.close()
