from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from members.login.second_factors import remove_second_factors
from members.models import Member


class Command(BaseCommand):
    help = "Remove an account's passkeys, authenticator app and recovery codes, for somebody who lost them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **options: Any) -> None:
        if not (member := Member.objects.filter(email=email.strip().lower()).first()):
            raise CommandError(f"No account has the address {email}.")
        remove_second_factors(member=member)
        self.stdout.write(f"{member.email} now logs in with a password alone.")
