"""A test mail. It goes past the outbox, so that a refusal comes back while somebody is there to mend it."""

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from mkq.hosting.variables import one_line
from notifications.replies import failure_for


def send_test(transport: BaseEmailBackend, *, sender: str, to: str) -> None:
    subject, text = f"A test from {settings.SITE_NAME}", "Mail works, so members will get their codes."
    EmailMessage(subject, text, sender, [to], connection=transport).send()


def in_its_own_words(error: Exception) -> str:
    """For the operator's terminal alone. An encoding error would quote the password."""
    return "Its login cannot be sent." if isinstance(error, UnicodeError) else one_line(str(error))


def mail_advice(error: Exception) -> str:
    return failure_for(error).advice or "Check the addresses."
