import datetime
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from members.models import Member, Pool
from members.models.member import MATCHES, validate_time_zone

THURSDAY = 3


def default_days() -> list[int]:
    return [THURSDAY]


def default_time_zone() -> str:
    return settings.TIME_ZONE


class Schedule(models.Model):
    """When a pool's rounds run, and on what terms."""

    pool = models.OneToOneField(Pool, models.CASCADE, related_name="schedule")
    days = models.JSONField(_("days"), default=default_days, blank=True)  # Monday is 0
    dates = models.JSONField(_("dates"), default=list, blank=True)  # as in "2027-02-14"
    no_rounds_until = models.DateField(_("no rounds until"), null=True, blank=True)  # a round may run on it
    time = models.TimeField(_("time"), default=datetime.time(18))
    time_zone = models.CharField(
        _("time zone"), max_length=64, default=default_time_zone, validators=[validate_time_zone]
    )
    matches_each = models.PositiveSmallIntegerField(
        _("matches for each member"),
        default=3,
        validators=MATCHES,
        help_text=_(
            "The most that a round gives a member, from 1 to 5. Where one side is scarce, its members may "
            "get up to two more."
        ),
    )
    match_hours = models.PositiveSmallIntegerField(
        _("hours to answer"),
        default=72,
        validators=[MinValueValidator(24), MaxValueValidator(336)],
        help_text=_("Both members sit out rounds until then, unless both say yes."),
    )
    floor = models.FloatField(
        _("floor"),
        null=True,
        blank=True,
        default=0,
        validators=[MinValueValidator(-3), MaxValueValidator(3)],
        help_text=_(
            "How far above the mean face each must be predicted to rate the other, in points of the 1 to 7 "
            "scale. It gives way for a member who would have no match. Lower it for more second and third "
            "matches. Leave it empty for no floor."
        ),
    )
    next_at = models.DateTimeField(_("next round"), null=True, editable=False)

    def __str__(self) -> str:
        return str(self.pool)


class Reason(models.TextChoices):
    """Why a member gets no match. Where several hold, the first counts."""

    UNCONFIRMED = "unconfirmed", _("Address or profile not complete")
    RESTRICTED = "restricted", _("Suspended or banned")
    PAUSED_BY_ADMIN = "paused_by_admin", _("Paused by an admin")
    PAUSED = "paused", _("Paused")
    NO_CONTOUR = "no_contour", _("No contour")
    FEW_RATINGS = "few_ratings", _("Too few ratings")
    OPEN_MATCH = "open_match", _("A match still open")
    # These were in the round.
    NO_GENDER = "no_gender", _("Nobody of a gender they seek is seeking theirs")
    ALL_MET = "all_met", _("Already paired with, or kept apart from, all whose genders fit")
    NO_AGE = "no_age", _("Nobody new whose age range and theirs fit")
    NO_COMMON_GROUND = "no_common_ground", _("Nobody new with the same aim and a common language")
    PARTNERS_FULL = "partners_full", _("Everybody suitable had all their matches")
    WITHDRAWN = "withdrawn", _("Their pair fell through while the round ran")
    # The rounds of 1.0.0 knew only these two.
    NARROW_FILTERS = "narrow_filters", _("Narrow age range")
    NO_PARTNER = "no_partner", _("Nobody suitable was free")


class Round(models.Model):
    class State(models.TextChoices):
        GATHERING = "gathering", _("Gathering members")
        PAIRING = "pairing", _("Pairing")
        PUBLISHING = "publishing", _("Publishing")
        PUBLISHED = "published", _("Published")
        PREVIEWED = "previewed", _("Preview only")
        FAILED = "failed", _("Failed")

    UNDER_WAY = [State.GATHERING, State.PAIRING, State.PUBLISHING]

    pool = models.ForeignKey(Pool, models.PROTECT, related_name="rounds")
    is_preview = models.BooleanField(_("preview"), default=False)
    slot = models.DateTimeField(_("scheduled for"), null=True)
    state = models.CharField(_("state"), max_length=10, choices=State, db_index=True)
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished"), null=True)
    settled_at = models.DateTimeField(null=True)  # once its deadline's consequences have been drawn
    eligible = models.PositiveIntegerField(_("eligible"), default=0)
    pairs = models.PositiveIntegerField(_("pairs"), default=0)
    expected_yeses = models.FloatField(_("expected yeses"), default=0)
    expected_mutual = models.FloatField(_("expected mutual yeses"), default=0)
    expected_chatting = models.FloatField(_("expected members with a lasting chat"), null=True)
    left_out = models.JSONField(default=dict)  # how many members, by Reason
    match_counts = models.JSONField(default=list)  # how many of the eligible got 0, 1, 2, … matches
    supply = models.JSONField(default=list)  # by gender and gender sought; see `rounds.figures`
    shards = models.PositiveSmallIntegerField(default=1)

    class Meta:
        default_permissions = ["view"]
        permissions = [("run_round", "Can preview and run rounds")]
        constraints = [
            models.UniqueConstraint(fields=["pool", "slot"], name="one_round_per_slot"),
            models.UniqueConstraint(
                fields=["pool", "is_preview"],
                condition=Q(state__in=["gathering", "pairing", "publishing"]),
                name="one_round_under_way",
            ),
        ]

    def __str__(self) -> str:
        return (_("Preview %(id)s") if self.is_preview else _("Round %(id)s")) % {"id": self.pk}

    @property
    def is_under_way(self) -> bool:
        return self.state in self.UNDER_WAY

    @property
    def matched(self) -> int:
        """How many members got a match. The rounds of 1.0.0 kept no count, and gave one each."""
        return sum(self.match_counts[1:]) if self.match_counts else 2 * self.pairs

    @property
    def progress(self) -> int:
        """In per cent."""
        if not self.is_under_way:
            return 100
        steps = self.steps.aggregate(all=models.Count("pk"), done=models.Count("pk", filter=Q(is_done=True)))
        return 100 * steps["done"] // max(steps["all"], 1)

    @property
    def reasons(self) -> list[tuple[Any, int]]:
        return [(reason.label, self.left_out[reason]) for reason in Reason if reason in self.left_out]


class ErasedTotals(models.Model):
    """What members who have since been erased add to a round's funnel, all together."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="erased")
    opened = models.PositiveIntegerField(default=0)
    answered = models.PositiveIntegerField(default=0)
    yes = models.PositiveIntegerField(default=0)
    mutual = models.PositiveIntegerField(default=0)
    talking = models.PositiveIntegerField(default=0)
    swapped = models.PositiveIntegerField(default=0)
    met = models.PositiveIntegerField(default=0)
    predicted_yes = models.FloatField(default=0)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Erased from round {self.pk}"


class Step(models.Model):
    """A piece of a round's work, which any worker may claim. It goes when the round ends."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="steps", db_index=False)
    stage = models.CharField(max_length=10, choices=Round.State)  # the state of the round that it belongs to
    shard = models.PositiveIntegerField(default=0)
    claimed_until = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    is_done = models.BooleanField(default=False)
    result = models.BinaryField(default=b"")

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["round", "stage", "shard"], name="one_step")]

    def __str__(self) -> str:
        return f"{self.stage} {self.shard}"


class LeftOut(models.Model):
    """A member who was in a round and has had no match since."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="left_out")
    rounds = models.PositiveIntegerField(default=1)
    reason = models.CharField(max_length=16, choices=Reason, default=Reason.NO_PARTNER)  # the last time
    # The number of ages that they sought, if that ruled out most of the round.
    narrow_span = models.PositiveSmallIntegerField(null=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Left out of {self.rounds}"
