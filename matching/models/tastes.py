import uuid

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from contours.models import Card
from matching.maths.taste_model.ratings import HIGHEST, LOWEST
from members.models import Member


class Rating(models.Model):
    """How much a member would like to meet the person on a card. All else here is derived from these."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="ratings", db_index=False)
    card = models.ForeignKey(Card, models.PROTECT, related_name="+", db_index=False)
    value = models.PositiveSmallIntegerField()
    # A check card is picked blindly and kept from the prior, so that accuracy can be measured on it.
    is_check = models.BooleanField(default=False)
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "card"], name="one_rating_per_card"),
            models.CheckConstraint(condition=Q(value__range=(LOWEST, HIGHEST)), name="rating_on_the_scale"),
        ]

    def __str__(self) -> str:
        return f"Rating {self.pk}"


class Taste(models.Model):
    """A member's vectors, kept so that a round need not read every rating."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="taste")
    ratings = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)  # goes up with every change to the member's ratings
    answers = models.PositiveIntegerField(db_default=0)  # and this with every yes or no that they give
    packed = models.BinaryField(
        default=b""
    )  # a `matching.tastes.refitting.RECORD`, which says what it was fitted on

    def __str__(self) -> str:
        return f"Taste {self.pk}"


class Prior(models.Model):
    """One fit of what all members' tastes have in common. The newest is the one in use; none is changed."""

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    format = models.PositiveSmallIntegerField()
    packed = models.BinaryField()
    decks = models.JSONField()  # the ids of the decks whose cards it knows
    revisions = models.PositiveBigIntegerField()  # the sum over all tastes when it was fitted
    analysis = models.JSONField(null=True)  # for operators; null while too few members have rated
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = verbose_name_plural = _("taste analysis")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"Prior {self.pk}"
