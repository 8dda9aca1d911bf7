from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from matching.models.rounds import Round
from matching.pool_time import pool_time
from matching.rounds.outcome import members_with
from matching.rounds.running import run_round
from members.models import Pool
from notifications.pace import describe_mailing


class Command(BaseCommand):
    help = "Run a round now in every pool, or in those named, and wait for it to end."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--pool", action="append", default=[], help="a pool's name; may be repeated")
        parser.add_argument("--dry-run", action="store_true", help="preview the round, and publish nothing")

    def handle(self, *args: Any, pool: list[str], dry_run: bool, **options: Any) -> None:
        pools = [self.find(name) for name in pool] or Pool.objects.all()
        if not pools:
            raise CommandError("There is no pool yet. Add one, and a community in it, in the admin.")
        failed = []
        for each in dict.fromkeys(pools):
            round_ = run_round(pool=each, is_preview=dry_run)
            self.report(round_)
            if round_.state == Round.State.FAILED:
                failed.append(each.name)
        if failed:
            raise CommandError(f"Nothing was published in {', '.join(failed)}. The workers' log says why.")

    def find(self, name: str) -> Pool:
        name = name.strip()
        if found := Pool.objects.filter(name=name).first() or Pool.objects.filter(name__iexact=name).first():
            return found
        known = ", ".join(Pool.objects.values_list("name", flat=True)) or "none"
        raise CommandError(f"No pool is called {name!r}. The pools are: {known}.")

    def report(self, round_: Round) -> None:
        self.stdout.write(f"{round_} in {round_.pool}: {round_.get_state_display().lower()}")
        self.stdout.write(f"  Started on {pool_time(round_.started_at, round_.pool)}")
        got = members_with(round_)
        figures = [
            ("Eligible", f"{round_.eligible:,}"),
            ("Pairs", f"{round_.pairs:,}"),
            ("With no match", f"{got['none']:,}"),
            ("With one match", f"{got['one']:,}"),
            ("With more", f"{got['more']:,}"),
            ("Expected yeses", f"{round_.expected_yeses:,.1f}"),
            ("Expected mutual yeses", f"{round_.expected_mutual:,.1f}"),
            *((f"Left out: {str(label).lower()}", f"{count:,}") for label, count in round_.reasons),
        ]
        width = max(len(label) for label, _ in figures)
        for label, figure in figures:
            self.stdout.write(f"  {label:<{width}}  {figure:>9}")
        if round_.is_preview:
            self.stdout.write(f"  {describe_mailing(round_.eligible)}")
