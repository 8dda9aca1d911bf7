"""Erasing an account. docs/privacy.md lists the little that is kept, and tests/promises holds it to that."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common.limits import limit
from matching.matches.answers import lock_matches
from matching.rounds.running import wait_for_publishing
from members.models import Member, Session
from members.personal_data import halfway_sessions
from members.sign_on.only_way import uses_password
from members.staff import keep_an_admin
from safety.blocks import leave_all_matches
from safety.models import Decision
from safety.parts import PARTS


def erase_own_account(*, member: Member, password: str) -> None:
    """The password is asked again, as whoever picks up an unlocked phone is logged in too."""
    if not member.has_usable_password():
        message = _("Your account has no password. Erase it on the site, which mails you a code instead.")
        raise ValidationError(message, code="no_password")
    limit(member, "erase", times=5, per=timedelta(minutes=15))
    if not member.check_password(password):
        raise ValidationError(
            {"password": ValidationError(_("That isn’t your password."), code="wrong_password")}
        )
    erase_account(member=member)


def erase_account_without_password(*, member: Member) -> None:
    """For a member who uses single sign-on, and has just typed a mailed code."""
    if uses_password(member):
        raise ValidationError(_("Erasing this account needs its password."), code="password_needed")
    erase_account(member=member)


def is_bare_account(member: Member) -> bool:
    """A newcomer who has given no profile, and so has nothing for a password to guard."""
    return not (member.has_profile or member.is_staff)


def erase_bare_account(*, member: Member) -> None:
    if not is_bare_account(member):
        raise ValidationError(_("Erasing this account needs its password."), code="password_needed")
    erase_account(member=member)


def erase_for_member(*, admin: Member, member: Member, note: str) -> None:
    """For somebody who asks but cannot log in. The audit trail says who did it, and not to whom."""
    if erase_account(member=member):
        Decision.objects.create(action=Decision.Action.ERASE, moderator=admin.email, note=note)


def erase_account(*, member: Member, only_among: QuerySet[Member] | None = None) -> bool:
    """False if another request has just done it, or they have just left `only_among`."""
    sessions = halfway_sessions(member)  # the slow part, so it comes before any lock
    with transaction.atomic():
        keep_an_admin(member)
        wait_for_publishing(member=member)
        if not lock_matches(member=member):
            return False
        if only_among is not None and not only_among.filter(pk=member.pk).exists():
            return False
        leave_all_matches(member=member)
        # From here on, no other transaction can add a row that names the member.
        Member.objects.select_for_update().values_list("pk").get(pk=member.pk)
        for part in PARTS:
            part.erase_data(member=member)
        Session.objects.filter(pk__in=sessions).delete()
        member.delete()
    return True
