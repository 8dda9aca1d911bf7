"""Reporting a match, in any stage, and the evidence that goes with the report."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from about.personal_data import prompts_of
from chat.models import Seat
from chat.transcripts import transcript
from common.limits import limit
from common.text import visible
from matching.matches.answers import lock_matches
from matching.models.matches import Side
from members.mailboxes import accounts_at
from members.models import Member
from notifications.models import Notice
from notifications.outbox import notify
from safety import blocks
from safety.models import Report

LONGEST_NOTE = 2_000
MOST_MESSAGES = 500
EVIDENCE_FORMAT = 1


def reports_by(member: Member) -> QuerySet[Report]:
    return Report.objects.filter(reporter=member).select_related("match").defer("evidence").order_by("-pk")


@transaction.atomic
def report_match(*, side: Side, reason: Report.Reason, note: str = "", block: bool = True) -> Report:
    """Copy the conversation's end for the moderators. The same report, sent again, only adds what is new."""
    limit(side.member, "report", times=10, per=timedelta(hours=1))
    lock_matches(member=side.member)
    evidence = _evidence(side)
    filed = {
        "match": side.match,
        "reporter": side.member,
        "reason": reason,
        "note": visible(note),
        "address_hash": blocks.partners_hash(side),
    }
    report = Report.objects.filter(decided_at=None, **filed).last()
    same_prompts = report and report.evidence.get("prompts", []) == evidence["prompts"]
    if not (report and same_prompts and _add_what_is_new(report, evidence["messages"])):
        report = Report.objects.create(evidence=evidence, **filed)
        notify(member_ids=_moderators_of(report, side.member), kind=Notice.Kind.REPORT, key=str(report.pk))
    if block:
        blocks.block(side=side)
    return report


def _add_what_is_new(report: Report, messages: list[dict[str, Any]]) -> bool:
    """False if it does not fit: no later message may push an earlier one out of the evidence."""
    kept = report.evidence["messages"]
    new = [message for message in messages if not kept or message["number"] > kept[-1]["number"]]
    if not new:
        return True
    if len(kept) + len(new) > MOST_MESSAGES:
        return False
    kept += new
    report.save(update_fields=["evidence"])
    return True


def _moderators_of(report: Report, reporter: Member) -> set[int]:
    """Not one whom it concerns, from whom the queue hides it too."""
    may_decide = Q(is_superuser=True) | Q(groups__permissions__codename="decide_report")
    staff = Member.objects.in_good_standing().filter(may_decide, is_staff=True)
    others = staff.exclude(pk__in=accounts_at([report.address_hash])).exclude(pk=reporter.pk)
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
        # Only two yeses showed them to the reporter.
        "prompts": prompts_of(partner) if partner and side.match.mutual_at else [],
        "messages": transcript(side, last=MOST_MESSAGES),
    }
