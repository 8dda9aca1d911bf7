from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from common.postgres import stop_pooling
from mkq.hosting.doctor import PARTS, Doctor, Verdict


class Command(BaseCommand):
    help = "Check each part of the site, and say how to mend it. Run it with the site's own variables."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("parts", nargs="*", help=f"default: all of {', '.join(PARTS)}")
        parser.add_argument(
            "--wait", type=float, default=15, help="seconds to wait for a heartbeat (default: 15)"
        )

    def handle(self, *, parts: list[str], wait: float, **options: Any) -> None:
        if unknown := set(parts) - set(PARTS):
            raise CommandError(f"There is no part called {min(unknown)}. Choose from {', '.join(PARTS)}.")
        stop_pooling()  # a pool hides why it cannot connect
        doctor, broken = Doctor(patience=wait), []
        styles = {Verdict.OK: self.style.SUCCESS, Verdict.FAILED: self.style.ERROR}
        for part in parts or PARTS:
            finding = doctor.examine(part)
            verdict = styles.get(finding.verdict, self.style.WARNING)(f"{finding.verdict:<8}")
            self.stdout.write(f"{verdict} {part:<13} {finding.found}")
            if finding.remedy:
                self.stdout.write(f"{'':<22} {finding.remedy}")
            if finding.verdict in {Verdict.FAILED, Verdict.UNKNOWN}:
                broken.append(part)
        if broken:
            raise CommandError(f"Not in order: {', '.join(broken)}.")
