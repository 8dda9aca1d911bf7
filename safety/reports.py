"""Reporting a match, in any stage, and the evidence that goes with the report."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from chat.models import Seat
from chat.records import transcript
from matching.models.matches import Side
from members.limits import limit
from members.models import Member
from notifications.models import Notice
from notifications.outbox import notify
from safety import leaving
from safety.models import Report

LONGEST_NOTE = 2_000
EVIDENCE_FORMAT = 1


def reports_by(member: Member) -> QuerySet[Report]:
    return Report.objects.filter(reporter=member).select_related("match").defer("evidence").order_by("-pk")


@transaction.atomic
def report_match(*, side: Side, reason: Report.Reason, note: str = "", block: bool = True) -> Report:
    """Copy the conversation for the moderators. The same report, sent again, only adds what is new."""
    limit(side.member, "report", times=10, per=timedelta(hours=1))
    side.member.lock()
    evidence = _evidence(side)
    report, created = Report.objects.get_or_create(
        match=side.match,
        reporter=side.member,
        reason=reason,
        note=note,
        decided_at=None,
        address_hash=leaving.partners_hash(side),
        defaults={"evidence": evidence},
    )
    if created:
        notify(member_ids=_moderators_of(report, side.member), kind=Notice.Kind.REPORT, key=str(report.pk))
    if len(evidence["messages"]) > len(report.evidence["messages"]):
        report.evidence["messages"] = evidence["messages"]
        report.save(update_fields=["evidence"])
    if block:
        leaving.block(side=side)
    return report


def _moderators_of(report: Report, reporter: Member) -> set[int]:
    """Not one whom it concerns, from whom the queue hides it too."""
    may_decide = Q(is_superuser=True) | Q(groups__permissions__codename="decide_report")
    staff = Member.objects.in_good_standing().filter(may_decide, is_staff=True)
    others = staff.exclude(address_hash=report.address_hash).exclude(pk=reporter.pk)
    return set(others.values_list("pk", flat=True))


def _evidence(side: Side) -> dict[str, Any]:
    """Staff may be members too, so this holds no contour, rating or answer."""
    partner = side.partner
    swapped = Seat.objects.filter(side__match=side.match, side__member=partner).exclude(
        side__match__swapped_at=None
    )
    return {
        "format": EVIDENCE_FORMAT,
        "name": partner and partner.display_name,
        "age": partner and partner.age,
        "contact": swapped.values_list("contact", flat=True).first(),
        "messages": transcript(side),
    }
