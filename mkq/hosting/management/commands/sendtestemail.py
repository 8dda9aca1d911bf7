from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from mkq.hosting.trial_mail import in_its_own_words, mail_advice, send_test
from notifications.mail import new_transport
from notifications.printed import prints_mail
from notifications.replies import MAIL_ERRORS


class Command(BaseCommand):
    help = "Send a test mail now, and say whether the mail server took it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email", nargs="+", help="where to send it")

    def handle(self, *, email: list[str], **options: Any) -> None:
        if prints_mail():
            raise CommandError(
                "Nothing was sent: there is no mail server. Run `mkq setup`, or set EMAIL_URL."
            )
        for address in email:
            try:
                send_test(new_transport(), sender=settings.DEFAULT_FROM_EMAIL, to=address)
            except MAIL_ERRORS as error:
                problem = f"The mail to {address} failed ({in_its_own_words(error)}). {mail_advice(error)}"
                raise CommandError(problem) from None
            self.stdout.write(
                f"{settings.EMAIL_HOST} took the mail to {address}. Check that it arrives, and not as spam."
            )
