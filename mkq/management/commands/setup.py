import datetime
import getpass
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import transaction
from django.utils.dates import WEEKDAYS

from matching.models.rounds import Schedule
from matching.rounds.schedule import change_schedule, schedule_of
from members.addresses import clean_address
from members.models import Community, Domain, Member, Pool
from members.models.member import time_zones, validate_time_zone
from mkq.schema import is_behind

T = TypeVar("T")

PASSWORD = "MKQ_ADMIN_PASSWORD"
ADMISSION = "Who may join: email domains such as example.edu, or 'invite', or 'open'"


class Command(BaseCommand):
    help = (
        "Create the first admin, and a community with its pool and schedule. It asks for whatever the flags "
        f"leave out; a script passes the password in {PASSWORD}. Run it again to add another community."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--email", help="the admin's address")
        parser.add_argument("--community", help="its name, such as 'Example University'")
        parser.add_argument("--admit", help=ADMISSION)
        parser.add_argument("--days", help="of the rounds, such as mon,thu, or 'none' (default: Thursday)")
        parser.add_argument("--time", help="of the rounds (default: 18:00)")
        parser.add_argument(
            "--time-zone", help="of the rounds, such as Europe/London (default: MKQ_TIME_ZONE)"
        )
        parser.add_argument("--no-input", action="store_true", help="ask nothing, and take the defaults")

    def handle(self, **options: Any) -> None:
        self.given = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
        self.given[PASSWORD] = os.environ.get(PASSWORD)
        self.may_ask = not options["no_input"]
        if is_behind():
            call_command("migrate", verbosity=0)

        # Every answer is in hand before anything is stored.
        email = password = ""
        if options["email"] or not Member.objects.filter(is_superuser=True).exists():
            email = self.answer("--email", "The admin's email address", new_address)
            password = self.answer(PASSWORD, "A password", good_password)
        name = self.answer("--community", "The community's name", new_name)
        admission, domains = self.answer("--admit", ADMISSION, admission_and_domains)
        usual = Schedule()
        days = self.answer("--days", "Days of the rounds", weekdays, str(WEEKDAYS[usual.days[0]]))
        time = self.answer("--time", "Time of the rounds", time_of_day, f"{usual.time:%H:%M}")
        zone = self.answer("--time-zone", "Time zone", time_zone, usual.time_zone)

        with transaction.atomic():
            if email:
                Member.objects.create_superuser(email, password)
            pool = Pool.objects.create(name=name)
            community = Community.objects.create(name=name, admission=admission, pool=pool)
            Domain.objects.bulk_create(Domain(community=community, name=domain) for domain in domains)
            schedule = schedule_of(pool.pk)
            schedule.days, schedule.time, schedule.time_zone = days, time, zone
            change_schedule(schedule=schedule)
        self.report(community, schedule)

    def answer(self, source: str, question: str, clean: Callable[[str], T], default: str = "") -> T:
        given = self.given[source]
        while True:
            typed = given or (self.ask(question, default, secret=source == PASSWORD) if self.may_ask else "")
            try:
                if not (typed.strip() or default):
                    raise ValidationError("This is needed.")
                return clean(typed if typed.strip() else default)
            except ValidationError as error:
                if given or not self.may_ask:
                    raise CommandError(f"{source}: {' '.join(error.messages)} Nothing was created.") from None
                self.stderr.write(" ".join(error.messages))

    def ask(self, question: str, default: str, *, secret: bool) -> str:
        prompt = f"{question} [{default}]: " if default else f"{question}: "
        try:
            if not (secret and sys.stdin.isatty()):
                return input(prompt)
            while (typed := getpass.getpass(prompt)) != getpass.getpass("The same again: "):
                self.stderr.write("Those two differ.")
            return typed
        except EOFError:
            self.may_ask = False
            return ""
        except KeyboardInterrupt:
            raise CommandError("Stopped. Nothing was created.") from None

    def report(self, community: Community, schedule: Schedule) -> None:
        who = {
            Community.Admission.DOMAIN: f"addresses at {', '.join(map(str, community.domains.all()))}",
            Community.Admission.INVITE: f"whoever has the invite code {community.invite_code}",
            Community.Admission.OPEN: "anybody",
        }[Community.Admission(community.admission)]
        self.stdout.write(f"{community} is open to {who}.")
        if schedule.next_at:
            first = schedule.next_at.astimezone(ZoneInfo(schedule.time_zone))
            self.stdout.write(f"Its first round is on {first:%A %d %B at %H:%M %Z}.")
        self.stdout.write(
            f"With the site running, check it with `mkq doctor` and log in at {settings.SITE_URL}/admin/"
        )


def new_address(typed: str) -> str:
    email = clean_address(typed)
    if Member.objects.filter(email=email).exists():
        raise ValidationError("That address has an account already.")
    return email


def good_password(typed: str) -> str:
    validate_password(typed)
    return typed


def new_name(typed: str) -> str:
    name = " ".join(typed.split())
    Pool(name=name).full_clean()
    Community(name=name).full_clean(exclude=["pool"])
    return name


def admission_and_domains(typed: str) -> tuple[str, set[str]]:
    words = re.findall(r"[^\s,;'\"]+", typed.lower())
    if words in ([Community.Admission.INVITE], [Community.Admission.OPEN]):
        Community(admission=words[0]).validate_constraints()
        return words[0], set()
    domains = [Domain(name=word) for word in words or [typed]]
    for domain in domains:
        domain.full_clean(exclude=["community"])
    return Community.Admission.DOMAIN, {domain.name for domain in domains}


def weekdays(typed: str) -> list[int]:
    days = set()
    for word in set(re.findall(r"[^\s,;]+", typed.lower())) - {"and", "none"}:
        fitting = [day for day, name in WEEKDAYS.items() if f"{name}s".lower().startswith(word)]
        if len(fitting) != 1:
            raise ValidationError(f"“{word}” is not a day. List them like mon, thu.")
        days.update(fitting)
    return sorted(days)


def time_of_day(typed: str) -> datetime.time:
    formats = ["%H:%M", "%H.%M", "%H", "%I%p", "%I:%M%p", "%I.%M%p"]
    field = forms.TimeField(input_formats=formats, error_messages={"invalid": "Give a time like 18:00."})
    return field.clean(typed.replace(" ", ""))


def time_zone(typed: str) -> str:
    zone = {name.lower(): name for name in time_zones()}.get("_".join(typed.lower().split()), typed)
    validate_time_zone(zone)
    return zone
