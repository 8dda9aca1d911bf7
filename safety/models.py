"""The reported member is named by their address's hash, which outlasts the account and finds the next one."""

import uuid
from datetime import datetime

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from matching.models.matches import Match, Side
from members.models import Member
from safety import retention


class Departure(models.Model):
    """Stands in for a partner who erased their account, so that they can still be reported or blocked."""

    side = models.OneToOneField(Side, models.CASCADE, primary_key=True, related_name="departure")
    address_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Departure {self.pk}"


class Report(models.Model):
    class Reason(models.TextChoices):
        HARASSMENT = "harassment", _("Harassment or hate")
        THREAT = "threat", _("Threats or violence")
        SEXUAL = "sexual", _("Unwanted sexual messages")
        FAKE = "fake", _("Spam, a scam or a false identity")
        UNDERAGE = "underage", _("They may be under 18")
        OTHER = "other", _("Something else")

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    match = models.ForeignKey(Match, models.SET_NULL, null=True, related_name="+")
    reporter = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="reports")
    address_hash = models.CharField(max_length=64, db_index=True)
    reason = models.CharField(_("reason"), max_length=10, choices=Reason)
    note = models.TextField(blank=True)
    evidence = models.JSONField(encoder=DjangoJSONEncoder)  # as safety.reports writes it
    created_at = models.DateTimeField(_("filed"), default=timezone.now, db_index=True)
    decided_at = models.DateTimeField(_("decided"), null=True)

    class Meta:
        default_permissions = ["view"]
        permissions = [("decide_report", "Can dismiss reports, and warn, suspend and ban members")]
        indexes = [models.Index(fields=["id"], condition=Q(decided_at=None), name="report_waiting")]

    def __str__(self) -> str:
        return _("Report %(id)s") % {"id": self.pk}

    @property
    def kept_until(self) -> datetime:
        return self.created_at + retention.REPORT


class Decision(models.Model):
    """A line of the audit trail. None is ever changed, except that it forgets a typed address."""

    class Action(models.TextChoices):
        DISMISS = "dismiss", _("Dismissed")
        WARN = "warn", _("Warned")
        SUSPEND = "suspend", _("Suspended")
        BAN = "ban", _("Banned")
        LIFT = "lift", _("Restriction lifted")
        ERASE = "erase", _("Account erased")

    TOLD = [Action.WARN, Action.SUSPEND, Action.BAN, Action.LIFT]
    RESTRICTING = [Action.SUSPEND, Action.BAN]

    action = models.CharField(_("decision"), max_length=7, choices=Action)
    report = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="decisions")
    address_hash = models.CharField(max_length=64, db_index=True, blank=True)
    # Only where a moderator typed it, so that a slip can be seen.
    address = models.CharField(max_length=320, blank=True)
    # An address, not a link, so that staff cannot wipe their trail by erasing their account.
    moderator = models.EmailField(_("by"))
    until = models.DateTimeField(_("until"), null=True)
    message = models.TextField(_("message to the member"), blank=True)
    note = models.TextField(_("note for staff"), blank=True)
    created_at = models.DateTimeField(_("when"), default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return _("Decision %(id)s") % {"id": self.pk}

    @property
    def summary(self) -> str:
        """What the member is told."""
        summaries = {
            self.Action.WARN: _("A moderator has given you a warning."),
            self.Action.SUSPEND: _("A moderator has suspended your account until %(until)s."),
            self.Action.BAN: _("A moderator has banned your address from this site."),
            self.Action.LIFT: _("A moderator has reopened your account."),
        }
        until = self.until and date_format(timezone.localtime(self.until), str(_("j F Y, H:i T")))
        return summaries[self.Action(self.action)] % {"until": until}
