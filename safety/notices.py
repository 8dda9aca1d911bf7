"""The notices that reports and decisions cause."""

from django.urls import reverse
from django.utils.translation import gettext as _

from members.models import Member
from notifications.models import Notice
from notifications.news import News, writes
from safety.moderation import decisions_about, reports_for


@writes(Notice.Kind.MODERATION)
def decided(member: Member, decision_id: str) -> News | None:
    if not decisions_about(member).filter(pk=int(decision_id)).exists():
        return None
    return News(
        _("A message from the moderators"),
        _("The moderators have made a decision about your account. Log in to read it."),
        _("Read it"),
        reverse("decisions"),
    )


@writes(Notice.Kind.REPORT)
def reported(member: Member, report_id: str) -> News | None:
    moderates = member.is_staff and member.in_good_standing and member.has_perm("safety.decide_report")
    if not (moderates and reports_for(member).filter(pk=int(report_id), decided_at=None).exists()):
        return None
    return News(
        _("A report is waiting"),
        _("A member has sent the moderators a report."),
        _("Open the queue"),
        reverse("admin:safety_report_changelist"),
    )
