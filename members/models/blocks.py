"""Blocks and bans name an address's keyed hash, so they hold before an account and after it."""

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from members.models.member import Member


class Block(models.Model):
    """Nobody at `member`'s mailbox is ever paired with whoever holds the address."""

    class Kind(models.TextChoices):
        BLOCKED = "blocked", _("Blocked after a match")
        LISTED = "listed", _("On the never-match list")
        # Never shown to the member and never lifted, or the list could be used to test who a match is.
        HIDDEN = "hidden", _("Listed during an open match")

    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="blocks", db_index=False)
    left_by = models.CharField(max_length=64, db_index=True, blank=True)  # an erased member's mailbox
    address_hash = models.CharField(max_length=64, db_index=True)
    kind = models.CharField(max_length=7, choices=Kind)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            # A row per kind: otherwise listing an address would show whether it is a blocked match's.
            models.UniqueConstraint(fields=["member", "address_hash", "kind"], name="one_block"),
            models.CheckConstraint(condition=Q(member=None) ^ Q(left_by=""), name="one_blocker"),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()


class Ban(models.Model):
    """Passed on to any account that is opened with the address."""

    address_hash = models.CharField(max_length=64, unique=True)
    until = models.DateTimeField(null=True, blank=True, help_text=_("Empty for a permanent ban."))
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Ban {self.pk}"
