"""What `mkq doctor` looks at."""

import io
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from email.utils import parseaddr
from enum import StrEnum

import redis
from django.conf import settings
from django.core import checks
from django.db import Error, connection
from django.utils import timezone
from PIL import Image

from contours.maths.vision import trace
from contours.maths.vision.refusals import PhotoRefused
from matching.rounds.holding import held_schedules
from members.addresses import hash_address
from members.models import Community, Member
from mkq.hosting.checks import is_public
from mkq.hosting.tasks import pulse_photo_worker, pulse_worker
from mkq.hosting.trial_mail import in_its_own_words, mail_advice
from mkq.hosting.troubles import advice_for
from mkq.hosting.upgrades import is_ahead, is_behind
from mkq.models import Heartbeat
from notifications import delivery, pace
from notifications.mail import new_transport
from notifications.printed import prints_mail
from notifications.replies import MAIL_ERRORS
from notifications.smtp import SmtpBackend

# Each part, and those without which nothing can be said of it.
PARTS = {
    "settings": [],
    "disk": [],
    "database": [],
    "keys": ["database"],
    "setup": ["database"],
    "rounds": ["database"],
    "broker": [],
    "persistence": ["broker"],
    "beat": ["database", "broker"],
    "worker": ["database", "broker"],
    "photo-worker": ["database", "broker"],
    "mail": [],
    "outbox": ["database", "broker"],
    "face-model": [],
}
COMMANDS = {
    Heartbeat.Part.BEAT: "celery --app mkq beat",
    Heartbeat.Part.WORKER: "celery --app mkq worker --queues general",
    Heartbeat.Part.PHOTO_WORKER: "celery --app mkq worker --queues photos",
}
LATE = timedelta(minutes=10)
LITTLE_ROOM = 200 * 10**6


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    found: str
    remedy: str = ""


class Doctor:
    def __init__(self, *, patience: float) -> None:
        self.patience, self.started = patience, timezone.now()
        self.findings: dict[str, Finding] = {}
        self.deadline = 0.0

    def examine(self, part: str) -> Finding:
        if part not in self.findings:
            if missing := [need for need in PARTS[part] if self.examine(need).verdict == Verdict.FAILED]:
                self.findings[part] = Finding(Verdict.UNKNOWN, f"Cannot tell without the {missing[0]}.")
            else:
                self.findings[part] = self.listen_for(part) if part in COMMANDS else EXAMINATIONS[part]()
        return self.findings[part]

    def call_workers(self) -> float:
        """Ask both at once, as beat may be down and all three share one wait. Returns its end."""
        if not settings.EMBEDDED:
            pulse_worker.delay()
            pulse_photo_worker.delay()
        return time.monotonic() + self.patience

    def listen_for(self, part: str) -> Finding:
        """Only a heartbeat since the doctor came counts: a recent one may be a process's last."""
        self.deadline = self.deadline or self.call_workers()
        while not Heartbeat.objects.filter(part=part, at__gt=self.started).exists():
            if time.monotonic() > self.deadline:
                remedy = (
                    "It runs inside `mkq serve`. Start that, with the same MKQ_DATA_DIR, or read its log."
                    if settings.EMBEDDED
                    else f"Start it: `docker compose up -d {part}`, or `{COMMANDS[Heartbeat.Part(part)]}`."
                )
                return Finding(
                    Verdict.FAILED, f"Silent for {self.patience:g} s: stopped, or fully busy.", remedy
                )
            time.sleep(0.1)
        return Finding(Verdict.OK, "Running.")


def examine_settings() -> Finding:
    if not (issues := checks.run_checks(include_deployment_checks=is_public())):
        return Finding(Verdict.OK, f"For {settings.SITE_URL}")
    verdict = Verdict.FAILED if any(issue.is_serious() for issue in issues) else Verdict.WARNING
    return Finding(verdict, issues[0].msg, f"`mkq check --deploy` explains all {len(issues)} found.")


def examine_disk() -> Finding:
    if settings.DATABASE_URL:
        return Finding(Verdict.OK, "Not measured: PostgreSQL holds the data.")
    free = shutil.disk_usage(settings.DATA_DIR).free
    found = f"{free // 10**6:,} MB are free in {settings.DATA_DIR}"
    if free < LITTLE_ROOM:
        return Finding(Verdict.WARNING, found, "Free some space. Nothing can be saved on a full disk.")
    return Finding(Verdict.OK, found)


def examine_database() -> Finding:
    name = f"{connection.display_name}, {connection.settings_dict['NAME']}"
    try:
        behind, ahead = is_behind(), is_ahead()
    except Error as error:
        remedy = "Start it, and check DATABASE_URL." if settings.DATABASE_URL else advice_for(error) or ""
        return Finding(Verdict.FAILED, " ".join(str(error).split()), remedy)
    if behind:
        return Finding(Verdict.FAILED, f"{name}, lacks this release's tables.", "Run `mkq migrate`.")
    if ahead:
        return Finding(Verdict.WARNING, f"{name}, was migrated by a later release.", "Upgrade MKQ.")
    return Finding(Verdict.OK, name)


def examine_keys() -> Finding:
    first = Member.objects.exclude(address_hash="").order_by("pk").first()
    if first and first.address_hash != hash_address(first.email):
        return Finding(
            Verdict.FAILED,
            "The address key has changed, so bans and never-match lists miss their people.",
            "Set MKQ_ADDRESS_KEY to the old one (or old SECRET_KEY): see `mkq restore --show-keys`.",
        )
    return Finding(Verdict.OK, "The address key fits the database.")


def examine_setup() -> Finding:
    if not Member.objects.admins().exists():
        return Finding(Verdict.FAILED, "No admin can log in.", "Run `mkq setup`, which makes one.")
    if not Community.objects.exists():
        return Finding(Verdict.WARNING, "There is no community to join.", "Run `mkq setup`.")
    return Finding(Verdict.OK, "There is an admin and a community.")


def examine_rounds() -> Finding:
    if pools := ", ".join(map(str, held_schedules())):
        remedy = "Check the site, then save each schedule in the admin. A missed round runs only by hand."
        return Finding(Verdict.WARNING, f"Since a restore, rounds are on hold in {pools}.", remedy)
    return Finding(Verdict.OK, "No schedule is on hold.")


def _redis() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5, decode_responses=True)


def examine_broker() -> Finding:
    if settings.EMBEDDED:
        return Finding(Verdict.OK, "None needed: tasks pass through the memory of `mkq serve`.")
    try:
        _redis().ping()
    except (redis.RedisError, ValueError) as error:
        return Finding(Verdict.FAILED, str(error), "Start Redis, and check REDIS_URL.")
    return Finding(Verdict.OK, "Redis answers.")


def examine_persistence() -> Finding:
    if settings.EMBEDDED:
        return Finding(Verdict.OK, "Photos wait in the memory of `mkq serve`.")
    remedy = "Run Redis with --save '' --appendonly no, and delete its dump.rdb and appendonly files."
    try:
        config = _redis().config_get("save") | _redis().config_get("appendonly")
    except redis.ResponseError:
        return Finding(Verdict.WARNING, "Redis will not say whether it writes photos to disk.", remedy)
    if config["save"] or config["appendonly"] != "no":
        return Finding(Verdict.FAILED, "Redis writes to disk, and waiting photos would go with it.", remedy)
    return Finding(Verdict.OK, "Redis writes nothing to disk.")


def examine_mail() -> Finding:
    if prints_mail():
        verdict = Verdict.FAILED if is_public() else Verdict.WARNING
        return Finding(verdict, "Mail is printed, not sent.", "Run `mkq setup`, or set EMAIL_URL.")
    server, transport = settings.EMAIL_HOST, new_transport()
    if not isinstance(transport, SmtpBackend):
        return Finding(Verdict.UNKNOWN, f"Only a mail can test {server}.", "Run `mkq sendtestemail ADDRESS`.")
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    try:
        with transport:
            to = _an_admins_address() or sender
            transport.rehearse(sender=sender, to=to)
    except MAIL_ERRORS as error:
        remedy = f"{mail_advice(error)} Mend it with `mkq setup`, or in EMAIL_URL."
        return Finding(Verdict.FAILED, f"{server}: {in_its_own_words(error)}", remedy)
    return Finding(Verdict.OK, f"{server} would take a mail from {sender} to {to}.")


def _an_admins_address() -> str | None:
    with suppress(Error):  # the database has a finding of its own
        return Member.objects.admins().order_by("pk").values_list("email", flat=True).first()
    return None


def examine_outbox() -> Finding:
    if not pace.has_room(for_code=False):
        held = "Mail other than codes" if pace.has_room(for_code=True) else "All mail, even codes,"
        remedy = "It goes on by itself. If your provider allows more, say so in MKQ_MAIL_QUOTA."
        return Finding(Verdict.WARNING, f"{held} is waiting for the quota.", remedy)
    failing = delivery.waiting().filter(error__gt="").count()
    late = delivery.waiting().filter(due_at__lt=timezone.now() - LATE).count()
    if failing or late:
        found = f"Notices being retried: {failing:,}. Over ten minutes late: {late:,}."
        return Finding(Verdict.WARNING, found, "The admin's Notices page has the errors.")
    return Finding(Verdict.OK, "Nothing is failing or late.")


def examine_face_model() -> Finding:
    blank = io.BytesIO()
    Image.new("RGB", (600, 600), "grey").save(blank, "JPEG")
    try:
        trace(blank.getvalue())
    except PhotoRefused:
        return Finding(Verdict.OK, "It loads here, and finds no face in a blank picture.")
    except Exception as error:
        remedy = "Reinstall MKQ. If libGL is missing, on Debian: apt install libgl1 libglib2.0-0"
        return Finding(Verdict.FAILED, f"{type(error).__name__}: {error}", remedy)
    return Finding(Verdict.FAILED, "It found a face in a blank picture.", "Reinstall MKQ.")


EXAMINATIONS = {
    "settings": examine_settings,
    "disk": examine_disk,
    "database": examine_database,
    "keys": examine_keys,
    "setup": examine_setup,
    "rounds": examine_rounds,
    "broker": examine_broker,
    "persistence": examine_persistence,
    "mail": examine_mail,
    "outbox": examine_outbox,
    "face-model": examine_face_model,
}
