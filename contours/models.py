import uuid

import numpy as np
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from contours.maths.geometry.layout import unpack
from contours.maths.vision.refusals import Cause
from members.models import Gender, Member


class Drawn(models.Model):
    """A row that holds the points of a contour."""

    packed = models.BinaryField()

    class Meta:
        abstract = True

    @property
    def points(self) -> np.ndarray:
        return unpack(self.packed)


class Contour(Drawn):
    """A member's exact contour. It is replaced, never edited."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="contour")
    features = models.JSONField()
    pipeline_version = models.PositiveSmallIntegerField()
    # The public id of the job that it was kept from, by which a second tap or Back is known.
    kept_from = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Contour {self.pk}"


class PhotoJob(Drawn):
    """A member's latest photo on its way to a contour. The photo itself is never in this row."""

    class State(models.TextChoices):
        WAITING = "waiting"
        TRACING = "tracing"
        TRACED = "traced"
        REFUSED = "refused"
        FAILED = "failed"

    UNDER_WAY = [State.WAITING, State.TRACING]

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    member = models.OneToOneField(Member, models.CASCADE, related_name="photo_job")
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    size = models.PositiveIntegerField(default=0)  # of the photo, in bytes
    cause = models.CharField(max_length=30, blank=True)
    face_taken = models.JSONField(null=True)  # a `Ring`, if the photo showed more than one face
    pipeline_version = models.PositiveSmallIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    deadline = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(
                fields=["deadline"], condition=Q(state__in=["waiting", "tracing"]), name="photo_under_way"
            )
        ]

    def __str__(self) -> str:
        return f"Photo job {self.pk}"

    @property
    def outcome(self) -> State:
        """The state, counting a job as failed from its deadline even if no worker is left to say so."""
        overdue = self.state in self.UNDER_WAY and self.deadline <= timezone.now()
        return self.State.FAILED if overdue else self.State(self.state)

    @property
    def reason(self) -> str:
        return self.cause and Cause(self.cause).reason

    @property
    def message(self) -> str:
        if self.outcome == self.State.FAILED:
            return gettext("Something went wrong on our side, and the photo was dropped. Please try again.")
        return self.cause and gettext(Cause(self.cause).message)


class Deck(models.Model):
    """One fit of a gender's shape model. The newest is the one in use; none is ever changed."""

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    gender = models.CharField(_("gender"), max_length=9, choices=Gender)
    version = models.PositiveIntegerField()
    shape_model = models.BinaryField()
    fitted_on = models.PositiveIntegerField(help_text=_("Members’ contours; 0 for the shipped model."))
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["gender", "version"], name="one_deck_per_version")]

    def __str__(self) -> str:
        return f"{self.get_gender_display()}, version {self.version}"


class Card(Drawn):
    """A generated contour for members to rate. Cards outlive their deck's use, as ratings name them."""

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    deck = models.ForeignKey(Deck, models.PROTECT, related_name="cards")

    def __str__(self) -> str:
        return f"Card {self.pk}"
