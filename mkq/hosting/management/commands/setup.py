from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import transaction

from members.models import Member
from mkq.hosting.kept import FILE, keep
from mkq.hosting.new_admin import ask_admin
from mkq.hosting.new_community import ADMISSION, ask_community
from mkq.hosting.questions import ADMIN_PASSWORD, MAIL_PASSWORD, Questions
from mkq.hosting.reaching import ask_address, ask_mail, ask_quota, how_to_serve, is_in_environment
from mkq.hosting.upgrades import is_behind
from notifications.printed import prints_mail


class Command(BaseCommand):
    help = (
        "Give the site an admin, a community with its schedule, a public address and a mail server. It asks "
        f"for whatever the flags leave out; a script passes passwords in {ADMIN_PASSWORD} and "
        f"{MAIL_PASSWORD}. Run it again to add a community, change the address or mail, or regain an admin."
    )
    requires_system_checks = []  # they would warn of what it is about to ask

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--email", help="the admin's address")
        parser.add_argument("--community", help="its name, such as 'Example University'")
        parser.add_argument("--admit", help=ADMISSION)
        parser.add_argument("--pool", help="an existing pool for it to join (default: a separate one)")
        parser.add_argument("--days", help="of the rounds, such as mon,thu, or 'none' (default: Thursday)")
        parser.add_argument("--time", help="of the rounds (default: 18:00)")
        parser.add_argument("--time-zone", help="of the rounds, such as London (default: MKQ_TIME_ZONE)")
        parser.add_argument("--url", help="the site's public address, such as mkq.example.edu")
        parser.add_argument("--mail-server", help="such as mail.example.edu:587 or postmark; it is tested")
        parser.add_argument("--mail-user", help="the login at the mail server, if it needs one")
        parser.add_argument("--mail-quota", help="the most that it takes, such as '30/minute, 10000/day'")
        parser.add_argument("--from-email", help="the address that mail comes from")
        parser.add_argument("--no-input", action="store_true", help="ask nothing, and take the defaults")

    def handle(self, **options: Any) -> None:
        if is_behind():
            call_command("migrate", verbosity=0)

        # Every answer is in hand before anything is stored.
        questions = Questions(options, stderr=self.stderr)
        admin = ask_admin(questions)
        community = ask_community(questions)
        variables = ask_address(questions) | ask_quota(questions)
        site_url = variables.get("MKQ_URL", settings.SITE_URL)
        tester = (admin or Member.objects.admins().earliest("pk")).email
        variables |= ask_mail(questions, site_url=site_url, test_to=tester)

        with transaction.atomic():
            lines = [line for part in (admin, community) if part for line in part.create()]
            if variables:
                keep(settings.DATA_DIR, variables)
        self.stdout.write("\n".join(["", *lines]))
        self.report(variables, tester=tester)

    def report(self, variables: dict[str, str], *, tester: str) -> None:
        say = self.stdout.write
        if "EMAIL_URL" in variables:
            say(f"The mail server took a test for {tester}. Check that it arrives, and not as spam.")
        elif prints_mail():
            say("No mail leaves the site, so nobody else can join. Run `mkq setup` again to add a server.")
        if variables:
            say(f"Your answers are kept in {settings.DATA_DIR / FILE}. Restart the site if it is running.")
        for name in filter(is_in_environment, variables):
            say(f"{name} is set in the environment, which wins. Unset it to use your answer.")
        if is_in_environment("MKQ_URL"):
            site_url = settings.SITE_URL
        else:
            site_url = variables.get("MKQ_URL", settings.SITE_URL)
            say(how_to_serve(site_url))
        say(f"With the site running, check it with `mkq doctor` and log in at {site_url}/admin/")
