from django.db import models
from django.db.models import Q
from django.utils import timezone

from members.models.member import Member


class Consent(models.Model):
    """A member's agreement, and which words they agreed to. It stays on record once it is withdrawn."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="consents")
    version = models.PositiveSmallIntegerField()  # of the site's own words
    wording = models.PositiveIntegerField(default=0)  # the id of the organiser's `ConsentWording`, if any
    given_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = []
        constraints = [
            models.UniqueConstraint(
                fields=["member", "version", "wording"],
                condition=Q(withdrawn_at=None),
                name="one_standing_consent",
            )
        ]

    def __str__(self) -> str:
        return f"Consent, version {self.version}"
