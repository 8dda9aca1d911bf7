"""The part of `mkq setup` that adds a community, with a pool and schedule of its own or another's."""

import datetime
import re
from dataclasses import dataclass

from django import forms
from django.core.exceptions import ValidationError
from django.utils.dates import WEEKDAYS

from matching.models.rounds import Schedule
from matching.pool_time import pool_time
from matching.rounds.schedule import change_schedule, schedule_of
from members.models import Community, Domain, Pool
from members.time_zones import find_time_zone
from mkq.hosting.questions import Questions

ADMISSION = "Who may join: email domains such as example.edu, or 'invite', or 'open'"
SCHEDULE_FLAGS = ("--days", "--time", "--time-zone")


@dataclass(frozen=True)
class NewCommunity:
    name: str
    admission: str
    domains: set[str]
    rounds: Pool | Schedule  # a pool to join, or the unsaved schedule of a new one

    def create(self) -> list[str]:
        """Returns what to tell the organiser."""
        pool = self.rounds if isinstance(self.rounds, Pool) else _new_pool(self.name, self.rounds)
        community = Community.objects.create(name=self.name, admission=self.admission, pool=pool)
        Domain.objects.bulk_create(Domain(community=community, name=domain) for domain in self.domains)
        who = {
            Community.Admission.DOMAIN: f"addresses at {', '.join(sorted(self.domains))}",
            Community.Admission.INVITE: f"whoever has the invite code {community.invite_code}",
            Community.Admission.OPEN: "anybody",
        }[Community.Admission(self.admission)]
        lines = [f"{community} is open to {who}."]
        others = Community.objects.exclude(pk=community.pk)
        if together := others.filter(pool=pool):
            lines.append(f"Its members are paired with those of {', '.join(map(str, together))}.")
        elif others:
            lines.append(
                f"It has a separate pool, so its members never meet those of {', '.join(map(str, others))}. "
                "To change that, give them the same pool under Communities in the admin."
            )
        if first := schedule_of(pool.pk).next_at:
            lines.append(f"Its first round is on {pool_time(first, pool)}.")
        return lines


def ask_community(questions: Questions) -> NewCommunity | None:
    if not Community.objects.exists() or questions.has("--admit", "--pool", *SCHEDULE_FLAGS):
        name = questions.needed("--community", "The community's name", new_name)
    elif another := questions.optional("--community", "Another community's name (Enter for none)", new_name):
        name = another
    else:
        return None
    admission, domains = questions.needed("--admit", ADMISSION, admission_and_domains)
    return NewCommunity(name, admission, domains, _ask_pool(questions) or _ask_schedule(questions))


def _ask_pool(questions: Questions) -> Pool | None:
    if questions.has(*SCHEDULE_FLAGS):
        if questions.has("--pool"):
            questions.object("--pool", "A pool has its schedule already, so leave out the days and times.")
        return None
    if not (Pool.objects.exists() or questions.has("--pool")):
        return None
    question = f"To pair its members with others, name their pool: {_pools()} (Enter to keep them apart)"
    return questions.optional("--pool", question, pool_named)


def _ask_schedule(questions: Questions) -> Schedule:
    usual = Schedule()
    return Schedule(
        days=questions.needed("--days", "Days of the rounds", weekdays, str(WEEKDAYS[usual.days[0]])),
        time=questions.needed("--time", "Time of the rounds", time_of_day, f"{usual.time:%H:%M}"),
        time_zone=questions.needed("--time-zone", "Time zone", find_time_zone, usual.time_zone),
    )


def _new_pool(name: str, wanted: Schedule) -> Pool:
    schedule = schedule_of(Pool.objects.create(name=name).pk)
    schedule.days, schedule.time, schedule.time_zone = wanted.days, wanted.time, wanted.time_zone
    change_schedule(schedule=schedule)
    return schedule.pool


def _pools() -> str:
    return ", ".join(map(str, Pool.objects.all())) or "none yet"


def pool_named(typed: str) -> Pool:
    if not (pool := Pool.objects.filter(name__iexact=" ".join(typed.split())).first()):
        raise ValidationError(f"There is no such pool. The pools are: {_pools()}.")
    return pool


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
