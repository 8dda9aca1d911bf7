from collections.abc import Sequence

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
            )
            for mail in email_messages
            for address in mail.recipients()
        )
        deliver_lane.delay_on_commit("account")
        return len(email_messages)
