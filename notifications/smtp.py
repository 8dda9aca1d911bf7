"""Django's SMTP backend, greeting with the site's name and patient once a mail has gone out."""

import re
import smtplib
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail.backends import smtp

SEND_THE_MAIL = 354


class NoAnswer(smtplib.SMTPServerDisconnected):
    """The server was sent a whole mail, and never said whether it took it."""


class Patient(smtplib.SMTP):
    """A server may scan a mail before it answers, and hanging up makes a copy (RFC 5321, 4.5.3.2.6)."""

    mail_is_out = False

    def getreply(self) -> tuple[int, bytes]:
        if self.sock:
            self.sock.settimeout(settings.MAIL_PATIENCE if self.mail_is_out else self.timeout)
        try:
            code, words = super().getreply()
        except smtplib.SMTPServerDisconnected as error:
            if self.mail_is_out:
                self.mail_is_out = False
                raise NoAnswer(*error.args) from None
            raise
        self.mail_is_out = code == SEND_THE_MAIL  # the next reply is read after its last line
        return code, words


class PatientOverTls(Patient, smtplib.SMTP_SSL):
    pass


class SmtpBackend(smtp.EmailBackend):
    def __init__(self, *args: Any, site_url: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.site_host = urlsplit(site_url or settings.SITE_URL).hostname or ""

    @property
    def connection_class(self) -> Any:
        # Django would greet with the machine's name, which in a container is an id that strict relays refuse.
        # For a site with no domain name, smtplib finds a name or an address that is fit to send.
        name = self.site_host if re.search(r"\.[a-z][\w-]*$", self.site_host) else None
        client = PatientOverTls if self.use_ssl else Patient
        return lambda host, port, **options: client(host, port, **options | {"local_hostname": name})

    def rehearse(self, *, sender: str, to: str) -> None:
        """All but the mail itself. Many servers keep every objection until they are told the recipient."""
        server = self.connection
        assert server
        server.ehlo_or_helo_if_needed()
        code, words = server.mail(sender)
        if code >= 400:
            raise smtplib.SMTPSenderRefused(code, words, sender)
        code, words = server.rcpt(to)
        if code >= 400:
            raise smtplib.SMTPRecipientsRefused({to: (code, words)})
