"""Erasing an account. docs/privacy.md lists the little that is kept, and tests/promises holds it to that."""

from datetime import timedelta

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from chat.models import Message
from chat.nudges import cut_sockets
from common.limits import limit
from contours.photos import discard_photo
from matching.matches.answers import lock_matches
from matching.models.matches import Side
from matching.rounds.funnel import keep_in_totals
from members.blocks import leave_blocks_behind
from members.models import Member, Session
from members.staff import keep_an_admin
from notifications.personal_data import erase_notifications
from safety.blocks import leave_all_matches
from safety.models import Decision, Departure


def erase_own_account(*, member: Member, password: str) -> None:
    """The password is asked again, as whoever picks up an unlocked phone is logged in too."""
    limit(member, "erase", times=5, per=timedelta(minutes=15))
    if not member.check_password(password):
        raise ValidationError(
            {"password": ValidationError(_("That isn’t your password."), code="wrong_password")}
        )
    _erase(member)


def is_bare_account(member: Member) -> bool:
    """A newcomer who has given no profile, and so has nothing for a password to guard."""
    return not (member.has_profile or member.is_staff)


def erase_bare_account(*, member: Member) -> None:
    if not is_bare_account(member):
        raise ValidationError(_("Erasing this account needs its password."), code="password_needed")
    _erase(member)


def erase_for_member(*, admin: Member, member: Member, note: str) -> None:
    """For somebody who asks but cannot log in. The audit trail says who did it, and not to whom."""
    if _erase(member):
        Decision.objects.create(action=Decision.Action.ERASE, moderator=admin.email, note=note)


def _erase(member: Member) -> bool:
    """False if another request has just done it."""
    sessions = _halfway_sessions(member)  # the slow part, so it comes before any lock
    with transaction.atomic():
        keep_an_admin(member)
        if not lock_matches(member=member):
            return False
        leave_all_matches(member=member)
        # From here on, no other transaction can add a row that names the member.
        Member.objects.select_for_update().values_list("pk").get(pk=member.pk)
        keep_in_totals(member=member)
        leave_blocks_behind(member=member)
        _withdraw_from_matches(member)
        discard_photo(member=member)
        Session.objects.filter(pk__in=sessions).delete()
        erase_notifications(member=member)
        Decision.objects.filter(address_hash=member.address_hash).update(address="")
        LogEntry.objects.filter(
            content_type=ContentType.objects.get_for_model(Member), object_id=str(member.pk)
        ).delete()
        cut_sockets(member=member)
        member.delete()
    return True


def _withdraw_from_matches(member: Member) -> None:
    theirs = Side.objects.filter(partner=member)
    Departure.objects.bulk_create(
        Departure(side_id=side_id, address_hash=member.address_hash)
        for side_id in theirs.values_list("pk", flat=True)
    )
    theirs.update(veil=b"")
    # Where the partner has gone already, nobody is left to report the chat.
    deserted = Side.objects.filter(member=member, partner=None).values("match")
    Message.objects.filter(match__in=deserted).delete()


def _halfway_sessions(member: Member) -> list[str]:
    """One that is halfway through a login or a reset has no member yet, but knows the address."""
    anonymous = Session.objects.filter(member=None).iterator()
    return [session.pk for session in anonymous if repr(member.email) in repr(session.get_decoded())]
