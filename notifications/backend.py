from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from notifications.models import Notice
from notifications.tasks import deliver_notices


class OutboxBackend(BaseEmailBackend):
    """Puts the mail that Django and allauth send into the outbox."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        Notice.objects.bulk_create(
            Notice(kind=Notice.Kind.ACCOUNT, address=address, subject=str(mail.subject), text=str(mail.body))
            for mail in email_messages
            for address in mail.recipients()
        )
        deliver_notices.delay_on_commit()
        return len(email_messages)
