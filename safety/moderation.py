"""What moderators decide. A decision is about an address, whether or not it has an account just now."""

from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from chat.nudges import cut_sockets
from matching.matches.answers import open_held_chats
from members.mailboxes import accounts_at, linked_to, mailboxes_of, naming
from members.models import Ban, Member
from notifications.models import Notice
from notifications.outbox import notify
from safety.blocks import leave_all_matches
from safety.models import Decision, Report

Action = Decision.Action

USUAL_SUSPENSION_DAYS = 7


def reports_for(moderator: Member) -> QuerySet[Report]:
    """Staff may date too, and never judge a match of their own."""
    return Report.objects.exclude(naming(moderator.address_hash)).exclude(reporter=moderator)


def decisions_for(moderator: Member) -> QuerySet[Decision]:
    return Decision.objects.exclude(naming(moderator.address_hash)).exclude(report__reporter=moderator)


def decisions_about(member: Member) -> QuerySet[Decision]:
    """A dismissed report is never mentioned to the member whom it named."""
    return Decision.objects.filter(naming(member.address_hash), action__in=Decision.TOLD).order_by("-pk")


@transaction.atomic
def decide_report(
    *,
    moderator: Member,
    report: Report,
    decisions_seen: int,
    action: Action,
    days: int,
    message: str,
    note: str,
) -> None:
    """A report can be decided again, but only by somebody who has seen what was decided before."""
    Report.objects.filter(pk=report.pk).update(decided_at=timezone.now())
    if report.decisions.count() != decisions_seen:
        raise ValidationError(_("This report was decided meanwhile. Read that decision first."), code="stale")
    decide(
        moderator=moderator,
        address_hash=report.address_hash,
        report=report,
        action=action,
        days=days,
        message=message,
        note=note,
    )


@transaction.atomic
def decide(
    *,
    moderator: Member,
    address_hash: str,
    action: Action,
    address: str = "",
    report: Report | None = None,
    days: int = USUAL_SUSPENSION_DAYS,
    message: str = "",
    note: str = "",
) -> Decision:
    accounts = accounts_at([address_hash])
    if address_hash in mailboxes_of(moderator):
        raise ValidationError(_("Another moderator has to decide about you."), code="own_case")
    if action in Decision.RESTRICTING and accounts.filter(is_staff=True, is_superuser=True).exists():
        raise ValidationError(_("This is an admin. An admin has to change their role first."), code="admin")
    if action == Action.WARN and not message:
        raise ValidationError({"message": _("Tell the member what the warning is for.")})

    until = timezone.now() + timedelta(days=days) if action == Action.SUSPEND else None
    if action in Decision.RESTRICTING:
        _restrict(address_hash, until)
    elif action == Action.LIFT:
        _lift(address_hash)
    decision = Decision.objects.create(
        action=action,
        report=report,
        address_hash=address_hash,
        address=address,
        moderator=moderator.email,
        until=until,
        message=message if action in Decision.TOLD else "",
        note=note,
    )
    if action in Decision.TOLD:
        confirmed = accounts.exclude(confirmed_at=None).values_list("pk", flat=True)
        notify(member_ids=confirmed, kind=Notice.Kind.MODERATION, key=str(decision.pk))
    return decision


def _restrict(address_hash: str, until: datetime | None) -> None:
    """Suspend until then, or with no end, ban."""
    if until and Ban.objects.filter(naming(address_hash), until=None).exists():
        raise ValidationError(
            _("This address is banned. To suspend it instead, lift the ban first."), code="banned"
        )
    Ban.objects.filter(address_hash__in=linked_to([address_hash])).delete()  # one ban for all their mailboxes
    Ban.objects.update_or_create(address_hash=address_hash, defaults={"until": until})
    accounts = accounts_at([address_hash])
    accounts.update(suspended_until=until, banned_at=None if until else timezone.now())
    for member in accounts:
        if until is None:
            leave_all_matches(member=member, by_ban=True)
        cut_sockets(member=member)


def _lift(address_hash: str) -> None:
    if not Ban.objects.filter(naming(address_hash)).delete()[0]:
        raise ValidationError(_("This address is neither suspended nor banned."), code="not_restricted")
    accounts_at([address_hash]).update(suspended_until=None, banned_at=None)
    open_held_chats()
