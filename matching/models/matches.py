import uuid

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from members.models import Member

# A chat runs from two yeses until it is ended or either member is erased.
_EMPTY_WHILE_CHATTING = {"mutual_at": False, "ended_at": True, "first_id": False, "second_id": False}


def chatting(through: str = "") -> Q:
    """`Match.is_chatting` in a query. From another model, `through` is the way there, such as "match__"."""
    return Q(**{f"{through}{field}__isnull": empty for field, empty in _EMPTY_WHILE_CHATTING.items()})


class Match(models.Model):
    """Two members whom a round paired. After two yeses it is their chatroom."""

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    round = models.ForeignKey("matching.Round", models.PROTECT, related_name="matches")
    # The lower id comes first. An erased member leaves a null.
    first = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", db_index=False)
    second = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(db_index=True)
    mutual_at = models.DateTimeField(_("two yeses"), null=True)
    talking_at = models.DateTimeField(_("both have written"), null=True)
    swapped_at = models.DateTimeField(_("swapped contact details"), null=True)
    asked_at = models.DateTimeField(null=True)  # whether they met
    ended_at = models.DateTimeField(_("ended"), null=True)

    class Meta:
        verbose_name_plural = _("matches")
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="one_match_per_pair"),
            models.CheckConstraint(condition=Q(first__lt=F("second")), name="pair_in_order"),
        ]
        indexes = [
            models.Index(fields=["swapped_at"], condition=Q(swapped_at__isnull=False), name="match_swapped")
        ]

    def __str__(self) -> str:
        return f"Match {self.pk}"

    @property
    def is_open(self) -> bool:
        """Still taking answers. A no does not close it, since the timing would give the no away."""
        return self.mutual_at is None and self.ended_at is None and self.deadline > timezone.now()

    @property
    def is_chatting(self) -> bool:
        return all((getattr(self, field) is None) == empty for field, empty in _EMPTY_WHILE_CHATTING.items())


class Answer(models.TextChoices):
    YES = "yes", _("Yes")
    NO = "no", _("No")


class Met(models.TextChoices):
    """A member's answer to "Did you meet?"."""

    YES = "yes", _("Yes, we met")
    NO = "no", _("No, or not yet")
    UNSAID = "unsaid", _("I’d rather not say")


class Side(models.Model):
    """A match as one of its members has it. Nothing that the other member can fetch reads this row."""

    class Stage(models.TextChoices):
        OPEN = "open"
        MUTUAL = "mutual"
        OVER = "over"

    match = models.ForeignKey(Match, models.CASCADE, related_name="sides", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="sides", db_index=False)
    partner = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    family = models.PositiveSmallIntegerField(null=True)  # the partner's when the match began: their veil
    stand_in = models.BinaryField(db_column="veil", default=b"")  # the face that a match from 1.0.0 shows
    # What the round expected of this member, kept to calibrate later rounds. Null once either has withdrawn.
    predicted_rating = models.FloatField(null=True)
    predicted_chance = models.FloatField(null=True)
    opened_at = models.DateTimeField(null=True)
    reminded_at = models.DateTimeField(null=True)
    answer = models.CharField(max_length=3, choices=Answer, blank=True)
    answered_at = models.DateTimeField(null=True)
    saw_exact = models.BooleanField(db_default=False)  # the answer was to the exact contour, and not a veil
    met = models.CharField(max_length=6, choices=Met, blank=True, db_default="")
    left_at = models.DateTimeField(null=True)  # unmatched, blocked or banned
    left_by_ban = models.BooleanField(db_default=False)
    # Kept here, as looking the partner up among the member's blocks would show who is whose mailbox.
    blocked_at = models.DateTimeField(null=True)
    # The member added to their never-match list while this was open, whomever they added.
    listed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "member"], name="one_side_each")]
        indexes = [models.Index(fields=["member", "-id"], name="side_member")]

    def __str__(self) -> str:
        return f"Side {self.pk}"

    @property
    def stage(self) -> Stage:
        if self.left_at is None and self.partner_id is not None:
            if self.match.is_chatting:
                return self.Stage.MUTUAL
            if self.match.is_open:
                return self.Stage.OPEN
        return self.Stage.OVER
