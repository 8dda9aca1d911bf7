from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from members.models import Member


class Notice(models.Model):
    """A row of the outbox."""

    class Kind(models.TextChoices):
        ACCOUNT = "account", _("Account mail")
        MATCH = "match", _("A new match")
        REMINDER = "reminder", _("An unopened match")
        MUTUAL = "mutual", _("A mutual yes")
        MESSAGES = "messages", _("Unread messages")
        PAUSED = "paused", _("Paused after unanswered matches")
        MODERATION = "moderation", _("A moderator’s decision")

    kind = models.CharField(max_length=10, choices=Kind)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="notices", db_index=False)
    key = models.CharField(max_length=64, blank=True)
    # Account mail arrives written. Other notices are written when they are sent.
    address = models.EmailField(blank=True)
    subject = models.TextField(blank=True)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "kind", "key"], name="one_notice")]
        indexes = [models.Index(fields=["due_at"], condition=Q(sent_at=None), name="notice_due")]

    def __str__(self) -> str:
        return self.get_kind_display()
