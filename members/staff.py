"""Who is staff: their roles, who may open the admin, and the rule that a site keeps an admin."""

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from members.login.second_factors import has_second_factor
from members.models import Member


def is_working_staff(request: HttpRequest) -> bool:
    """Whether the admin and the operators' API are open. The admin asks several times a page."""
    member = request.user
    if not (isinstance(member, Member) and member.is_staff and member.in_good_standing):
        return False
    if not hasattr(request, "has_second_factor"):
        request.has_second_factor = settings.DEMO or has_second_factor(member)  # type: ignore[attr-defined]
    return request.has_second_factor  # type: ignore[attr-defined]


class Role(models.TextChoices):
    NONE = "none", _("Not staff")
    MODERATOR = "moderator", _("Moderator")
    OPERATOR = "operator", _("Operator")
    BOTH = "both", _("Moderator and operator")
    ADMIN = "admin", _("Admin")


EXPLANATIONS = {
    Role.NONE: _("Cannot open these pages."),
    Role.MODERATOR: _("Reads reports, and warns, suspends and bans."),
    Role.OPERATOR: _("Sets schedules and runs rounds. Sees totals, and no member."),
    Role.BOTH: _("Does the work of both."),
    Role.ADMIN: _("Does everything, which includes communities, members and roles."),
}
GROUPS = {Role.MODERATOR: {"Moderator"}, Role.OPERATOR: {"Operator"}, Role.BOTH: {"Moderator", "Operator"}}


def role_of(member: Member) -> Role | None:
    """None for staff whose rights were put together by hand, and fit no role."""
    if not member.is_staff:
        return Role.NONE
    if member.is_superuser:
        return Role.ADMIN
    held = {group.name for group in member.groups.all()} & GROUPS[Role.BOTH]
    return next((role for role, names in GROUPS.items() if names == held), None)


@transaction.atomic
def set_role(*, member: Member, role: Role) -> None:
    check_role(member=member, role=role)
    member.is_staff, member.is_superuser = role != Role.NONE, role == Role.ADMIN
    member.save(update_fields=["is_staff", "is_superuser"])
    member.groups.set(Group.objects.filter(name__in=GROUPS.get(role, [])))


def check_role(*, member: Member, role: Role) -> None:
    if role != Role.ADMIN:
        keep_an_admin(member)
    if role != Role.NONE and member.confirmed_at is None:
        raise ValidationError(_("They have to confirm their address first."), code="unconfirmed")
    # A restricted account cannot open the admin, so it would be an admin in name only.
    if role == Role.ADMIN and not member.in_good_standing:
        raise ValidationError(_("Lift their suspension or ban first."), code="restricted")


def keep_an_admin(leaver: Member) -> None:
    """Call this in the transaction that takes their rights, so that two admins cannot both go at once."""
    admins = Member.objects.admins().order_by("pk").values_list("pk", flat=True)
    if admins.filter(pk=leaver.pk).exists() and list(admins.select_for_update(no_key=True)) == [leaver.pk]:
        message = _("This is the site’s only admin. Give somebody else that role first, under Members.")
        raise ValidationError(message, code="only_admin")
