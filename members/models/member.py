import uuid
import zoneinfo
from collections.abc import Collection
from datetime import date
from functools import cache
from typing import Any, ClassVar, Self

from django.contrib.auth import hashers
from django.contrib.auth.models import AbstractBaseUser, BaseUserManager, PermissionsMixin
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower, Now, Upper
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from members.addresses import clean_address, hash_address
from members.models.communities import Community

YOUNGEST, OLDEST = 18, 120
SHORTEST, TALLEST = 90, 250
MOST_MATCHES = 5  # that a pool or a member can ask for in a round


class Gender(models.TextChoices):
    WOMAN = "woman", _("Woman")
    MAN = "man", _("Man")
    NONBINARY = "nonbinary", _("Non-binary")


def utc_today() -> date:
    return timezone.now().date()


def age_on(day: date, born: date) -> int:
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def validate_birth_date(born: date) -> None:
    age = age_on(timezone.localdate(), born)
    if not 0 <= age <= OLDEST:
        raise ValidationError(_("Check the year of your birth date."), code="invalid")
    if age < YOUNGEST:
        raise ValidationError(_("You have to be 18 or over to join."), code="too_young")


time_zones = cache(zoneinfo.available_timezones)


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(_("Choose a time zone by its city, such as Europe/London."), code="invalid")


AGE = [MinValueValidator(YOUNGEST), MaxValueValidator(OLDEST)]
MATCHES = [MinValueValidator(1), MaxValueValidator(MOST_MATCHES)]

# Neither banned nor suspended. `Member.in_good_standing` asks the same of a row that is already fetched.
IN_GOOD_STANDING = Q(banned_at=None) & (Q(suspended_until=None) | Q(suspended_until__lte=Now()))


class MemberQuerySet(models.QuerySet["Member"]):
    def in_good_standing(self) -> Self:
        return self.filter(IN_GOOD_STANDING)


class MemberManager(BaseUserManager["Member"]):
    def get_queryset(self) -> MemberQuerySet:
        return MemberQuerySet(self.model, using=self._db)

    def in_good_standing(self) -> MemberQuerySet:
        return self.get_queryset().in_good_standing()

    def admins(self) -> MemberQuerySet:
        """Those who can log in and do everything."""
        return self.in_good_standing().filter(is_staff=True, is_superuser=True).exclude(confirmed_at=None)

    def get_by_natural_key(self, username: str | None) -> "Member":
        return self.get(email=(username or "").lower())

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "Member":
        """An account whose address is taken on trust, with no code to confirm."""
        email = clean_address(email)
        member = self.model(
            email=email, address_hash=hash_address(email), confirmed_at=timezone.now(), **fields
        )
        member.set_password(password)
        member.save(using=self._db)
        member.emailaddress_set.create(email=email, primary=True, verified=True)  # type: ignore[attr-defined]
        return member

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "Member":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)


class Member(AbstractBaseUser, PermissionsMixin):
    """An account. Staff who do not date have one without a community."""

    class Pause(models.TextChoices):
        CHOSEN = "chosen", _("By their own choice")
        SILENT = "silent", _("After three unanswered rounds")

    public_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    email = models.EmailField(_("email address"), unique=True)
    address_hash = models.CharField(max_length=64, db_index=True, editable=False)
    community = models.ForeignKey(
        Community, models.PROTECT, null=True, blank=True, related_name="members", db_index=False
    )
    joined_at = models.DateTimeField(_("joined"), default=timezone.now, editable=False)
    confirmed_at = models.DateTimeField(_("confirmed"), null=True, editable=False)
    last_seen_on = models.DateField(_("last seen"), default=utc_today, editable=False, db_index=True)
    warned_at = models.DateTimeField(_("warned of erasure"), null=True, editable=False)
    is_staff = models.BooleanField(_("staff"), default=False, help_text=_("May open the admin."))
    is_demo = models.BooleanField(default=False, editable=False)

    display_name = models.CharField(_("name"), max_length=40)
    birth_date = models.DateField(_("birth date"), null=True, validators=[validate_birth_date])
    gender = models.CharField(_("gender"), max_length=9, choices=Gender)
    seeks_woman = models.BooleanField(default=False)
    seeks_man = models.BooleanField(default=False)
    seeks_nonbinary = models.BooleanField(default=False)
    age_min = models.PositiveSmallIntegerField(_("youngest age sought"), default=YOUNGEST, validators=AGE)
    age_max = models.PositiveSmallIntegerField(_("oldest age sought"), default=OLDEST, validators=AGE)
    most_matches = models.PositiveSmallIntegerField(
        _("most matches in a round"),
        null=True,
        blank=True,
        validators=MATCHES,
        help_text=_("Leave it empty for as many as the round can give."),
    )
    height_cm = models.PositiveSmallIntegerField(
        _("height in cm"),
        null=True,
        blank=True,
        validators=[MinValueValidator(SHORTEST), MaxValueValidator(TALLEST)],
    )
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True, validators=[validate_time_zone])
    language = models.CharField(_("language"), max_length=10, blank=True)  # empty follows the browser
    browser_language = models.CharField(max_length=10, blank=True, editable=False)
    shows_exact = models.BooleanField(_("shows their exact contour before two yeses"), default=False)
    look = models.JSONField(default=dict, editable=False)  # see contours/own_look.py
    shows_look = models.BooleanField(default=False, editable=False)  # before two yeses

    paused = models.CharField(_("paused"), max_length=6, choices=Pause, blank=True)
    # Apart from `paused`, so that neither the member nor an admin can lift the other's pause.
    paused_by_admin = models.BooleanField(_("paused by an admin"), default=False, editable=False)
    resumed_at = models.DateTimeField(null=True, editable=False)
    suspended_until = models.DateTimeField(_("suspended until"), null=True, editable=False)
    banned_at = models.DateTimeField(_("banned"), null=True, editable=False)

    objects: ClassVar[MemberManager] = MemberManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            # With `unique`, this makes one account per address whatever its case.
            models.CheckConstraint(condition=Q(email=Lower("email")), name="email_in_lower_case"),
            models.CheckConstraint(
                condition=Q(age_min__gte=YOUNGEST, age_max__gte=F("age_min")), name="adult_ages_in_order"
            ),
        ]
        # The admin lists the newest first, under these filters and searches.
        indexes = [
            models.Index(fields=["community", "-id"], name="member_community"),
            models.Index(fields=["gender", "-id"], name="member_gender"),
            models.Index(Upper("display_name"), name="member_name"),
            models.Index(fields=["-id"], condition=Q(is_staff=True), name="member_staff"),
            models.Index(fields=["-id"], condition=Q(confirmed_at=None), name="member_unconfirmed"),
            models.Index(fields=["-id"], condition=Q(paused__gt=""), name="member_paused"),
            models.Index(fields=["-id"], condition=Q(paused_by_admin=True), name="member_paused_by_admin"),
            models.Index(fields=["-id"], condition=Q(banned_at__isnull=False), name="member_banned"),
            models.Index(fields=["warned_at"], condition=Q(warned_at__isnull=False), name="member_warned"),
            models.Index(fields=["suspended_until"], name="member_suspended"),
        ]

    def check_password(self, raw_password: str | None) -> bool:
        """Django's own would replace an old hash, and so end every login. See `renew_hash`."""
        return hashers.check_password(raw_password, self.password)

    def lock(self) -> bool:
        """Make this member's other requests wait for the transaction, and say whether they still exist.

        It comes before any other lock. SQLite's writers take turns anyway.
        """
        return bool(Member.objects.select_for_update(no_key=True).filter(pk=self.pk).values_list("pk"))

    @property
    def seeks(self) -> list[Gender]:
        return [gender for gender in Gender if getattr(self, f"seeks_{gender}")]

    @seeks.setter
    def seeks(self, genders: Collection[str]) -> None:
        for gender in Gender:
            setattr(self, f"seeks_{gender}", gender in genders)

    @property
    def age(self) -> int | None:
        return age_on(timezone.now().date(), self.birth_date) if self.birth_date else None

    @property
    def has_profile(self) -> bool:
        return self.birth_date is not None

    @property
    def in_good_standing(self) -> bool:
        suspended = self.suspended_until is not None and self.suspended_until > timezone.now()
        return self.banned_at is None and not suspended
