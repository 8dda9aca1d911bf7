from collections.abc import Sequence
from datetime import datetime
from email.utils import parsedate_to_datetime

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from notifications.models import Notice
from notifications.tasks import deliver_lane


class OutboxBackend(BaseEmailBackend):
    """Puts the mail that Django and allauth send into the outbox, so that no request waits for a server."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        Notice.objects.bulk_create(
            Notice(
                kind=Notice.Kind.ACCOUNT,
                priority=Notice.Priority.CODE,
                address=address,
                subject=str(mail.subject),
                text=str(mail.body),
                html=next((part.content for part in getattr(mail, "alternatives", [])), ""),
                expires_at=_expiry(mail),
            )
            for mail in email_messages
            for address in mail.recipients()
        )
        deliver_lane.delay_on_commit("account")
        return len(email_messages)


def _expiry(mail: EmailMessage) -> datetime | None:
    header = mail.extra_headers.get("Expires")
    return parsedate_to_datetime(header) if header else None
