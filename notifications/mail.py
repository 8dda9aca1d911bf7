"""Writes a notice as a mail, and hands it to the mail server."""

import re
import smtplib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac

from notifications.failures import Outage, SendingRefused, Undeliverable
from notifications.models import Notice
from notifications.news import News, Send
from notifications.preferences import OPTIONAL, unsubscribe_url

CLOSING = 421
# RFC 3463's codes for a mailbox or domain that does not exist. A bare 550 may as well mean "log in first".
NO_SUCH_ADDRESS = re.compile(r"5\d\d 5\.1\.(1|2|3|6|10)")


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
            "site_name": settings.SITE_NAME,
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
    mail = EmailMultiAlternatives(subject, text.strip(), to=[address], headers=headers)
    if html:
        mail.attach_alternative(html, "text/html")
    return mail


@contextmanager
def sender() -> Iterator[Send]:
    """Sends any number of notices over one connection."""
    transport = get_connection(settings.MAIL_TRANSPORT)
    try:
        yield partial(_send, transport)
    finally:
        with suppress(OSError):
            transport.close()


def _send(transport: BaseEmailBackend, notice: Notice, news: News | None) -> bool:
    mail = write(notice, news)
    try:
        transport.open()
        transport.send_messages([mail])
    except smtplib.SMTPRecipientsRefused as error:
        raise _refusal(*next(iter(error.recipients.values()))) from None
    except smtplib.SMTPDataError as error:
        raise _refusal(error.smtp_code, error.smtp_error) from None
    except smtplib.SMTPResponseException as error:
        raise Outage(f"{type(error).__name__} {_status(error.smtp_code, error.smtp_error)}") from None
    except OSError as error:
        raise Outage(type(error).__name__) from None
    except ValueError:
        raise Undeliverable("Unusable address or subject") from None
    return True


def _status(code: int, reply: bytes | str) -> str:
    """Only the reply's numbers, as its words tend to repeat the address."""
    detail = re.match(r"\d\.\d{1,3}\.\d{1,3}", reply.decode("latin-1") if isinstance(reply, bytes) else reply)
    return f"{code} {detail[0]}" if detail else str(code)


def _refusal(code: int, reply: bytes | str) -> Exception:
    status = _status(code, reply)
    failure = (
        Outage if code == CLOSING else Undeliverable if NO_SUCH_ADDRESS.fullmatch(status) else SendingRefused
    )
    return failure(f"SMTP {status}")
