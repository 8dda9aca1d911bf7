import shlex
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from matching.rounds.holding import held_schedules
from members.models import Member
from mkq.hosting.backups import keys_in, restore
from mkq.hosting.doctor import examine_rounds
from notifications.printed import prints_mail


class Command(BaseCommand):
    help = "Fill an empty site, on SQLite or PostgreSQL, from a backup of either."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--show-keys", action="store_true", help="only print its keys, as lines for .env")
        parser.add_argument("--ignore-checksum", action="store_true", help="accept a file that has changed")

    def handle(self, *, file: Path, show_keys: bool, ignore_checksum: bool, **options: Any) -> None:
        if show_keys:
            keys = keys_in(file)
            self.stdout.write(
                f"SECRET_KEY={shlex.quote(keys.secret)}\nMKQ_ADDRESS_KEY={shlex.quote(keys.address)}"
            )
            return
        say, stopped = self.stdout.write, restore(file=file, ignore_checksum=ignore_checksum)
        say(f"Restored {Member.objects.count():,} accounts. Start the site, or restart it.")
        say("Repeat the erasures and bans made since the backup.")
        for round_ in stopped:
            say(f"{round_} of {round_.pool} was under way, and has been stopped. Nobody was paired by it.")
        if held_schedules():
            finding = examine_rounds()
            say(f"{finding.found} {finding.remedy}")
        if prints_mail() or not settings.PUBLIC_URL:
            say("A backup holds neither the public address nor the mail server. `mkq setup` asks for them.")
