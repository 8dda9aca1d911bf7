from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from members.models import Member, Session


class Channel(models.TextChoices):
    MAIL = "mail", _("Email")
    PUSH = "push", _("Push")


class Notice(models.Model):
    """A row of the outbox: one thing to tell one person, by one channel."""

    class Kind(models.TextChoices):
        ACCOUNT = "account", _("Account mail")
        MATCH = "match", _("A new match")
        LEFT_OUT = "left_out", _("A round without a match")
        REMINDER = "reminder", _("An unopened match")
        MUTUAL = "mutual", _("A mutual yes")
        ENDED = "ended", _("A match that has run out")
        MESSAGES = "messages", _("Unread messages")
        SWAP = "swap", _("Swapping contact details")
        MEETING = "meeting", _("The question whether you met")
        PAUSED = "paused", _("Being paused")
        ANNOUNCEMENT = "announce", _("Announcements")
        NUDGE = "nudge", _("A reminder to finish joining")
        DORMANT = "dormant", _("A warning of erasure")
        MODERATION = "moderation", _("A moderator’s decision")
        REPORT = "report", _("A report to moderate")

    class Priority(models.IntegerChoices):
        CODE = 0
        PERSONAL = 1
        ROUND = 2
        LAUNCH = 3

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        PRINTED = "printed", _("Only printed: there is no mail server")
        SKIPPED = "skipped", _("Not needed")
        FAILED = "failed", _("Given up")

    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    channel = models.CharField(_("channel"), max_length=4, choices=Channel, default=Channel.MAIL)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.PERSONAL)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="notices", db_index=False)
    key = models.CharField(max_length=64, blank=True)

    # Account mail arrives written, and is wiped once sent. Other notices are written as they are sent.
    address = models.EmailField(blank=True)
    subject = models.TextField(blank=True)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    expires_at = models.DateTimeField(null=True)  # when the code in it stops working

    state = models.CharField(_("state"), max_length=7, choices=State, default=State.WAITING)
    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)
    # A worker claims a notice by moving this on, so one that dies leaves it due again.
    due_at = models.DateTimeField(_("next try"), default=timezone.now)
    refusals = models.PositiveSmallIntegerField(_("refusals"), default=0)
    error = models.CharField(_("last error"), max_length=100, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "kind", "key", "channel"], name="one_notice")
        ]
        indexes = [
            models.Index(
                fields=["channel", "priority", "due_at"], condition=Q(state="waiting"), name="notice_due"
            ),
            models.Index(fields=["state", "-id"], name="notice_state"),
            models.Index(fields=["kind", "-id"], name="notice_kind"),
            models.Index(fields=["-id"], condition=Q(error__gt=""), name="notice_trouble"),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()


class Handover(models.Model):
    """A mail that counts against the provider's quota. Its notice may be deleted, and would be missed."""

    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Mail at {self.at}"


class Mute(models.Model):
    """A kind of notice that a member has turned off on one channel."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="mutes", db_index=False)
    kind = models.CharField(max_length=10, choices=Notice.Kind)
    channel = models.CharField(max_length=4, choices=Channel)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "kind", "channel"], name="one_mute")]

    def __str__(self) -> str:
        return f"{self.kind} by {self.channel}"


class Device(models.Model):
    """A browser's push subscription. It ends with the login, since the next person there may be another."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="devices")
    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    endpoint = models.CharField(max_length=2_000, unique=True)
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Device {self.pk}"
