import shlex
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from members.models import Member
from mkq.backups import keys_in, restore


class Command(BaseCommand):
    help = "Fill an empty site, on SQLite or PostgreSQL, from a backup of either."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--show-keys", action="store_true", help="only print its keys, as lines for .env")

    def handle(self, *, file: Path, show_keys: bool, **options: Any) -> None:
        if show_keys:
            keys = keys_in(file)
            self.stdout.write(
                f"SECRET_KEY={shlex.quote(keys.secret)}\nMKQ_ADDRESS_KEY={shlex.quote(keys.address)}"
            )
        else:
            restore(file=file)
            self.stdout.write(f"Restored {Member.objects.count():,} accounts. Start the site, or restart it.")
