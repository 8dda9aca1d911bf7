"""The notices that reports, decisions and dormancy cause."""

from django.urls import reverse
from django.utils.translation import gettext as _

from members.models import Member
from notifications.models import Notice
from notifications.news import News, writes
from safety.dormancy import dormant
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


@writes(Notice.Kind.DORMANT)
def dormant_account(member: Member, day: str) -> News | None:
    if not dormant().filter(pk=member.pk).exists():
        return None
    return News(
        _("Your account will be erased in 30 days"),
        _(
            "You haven’t visited for a long time, and we don’t keep data that nobody uses. To keep your "
            "account, just log in. Otherwise we will erase it, with your contour, ratings and chats."
        ),
        _("Keep my account"),
        reverse("home"),
    )
