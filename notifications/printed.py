"""Where mail goes on a site with no mail server."""

from collections import deque

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends import console

# Newest first, for the demo to show in the browser.
recent: deque[EmailMessage] = deque(maxlen=30)


def prints_mail() -> bool:
    return settings.MAIL_TRANSPORT == "notifications.printed.PrintedMail"


class PrintedMail(console.EmailBackend):
    """Prints the plain text alone, in which a code is easy to find."""

    def write_message(self, message: EmailMessage) -> None:
        rule = "-" * 72
        self.stream.write(
            f"{rule}\nTo: {message.to[0]}\nSubject: {message.subject}\n\n{message.body}\n{rule}\n"
        )
        if settings.DEMO:
            recent.appendleft(message)
