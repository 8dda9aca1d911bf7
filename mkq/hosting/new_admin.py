"""The part of `mkq setup` that gives the site an admin, at first or after it has lost its last."""

from dataclasses import dataclass

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from members.addresses import clean_address
from members.models import Member
from members.staff import Role, check_role, set_role
from mkq.hosting.questions import ADMIN_PASSWORD, Questions


@dataclass(frozen=True)
class NewAdmin:
    email: str
    password: str | None  # an account that exists may keep its own

    def create(self) -> list[str]:
        """Returns what to tell the organiser."""
        if member := _account(self.email):
            set_role(member=member, role=Role.ADMIN)
            if self.password:
                member.set_password(self.password)
                member.save(update_fields=["password"])
        else:
            Member.objects.create_superuser(self.email, self.password)
        return [f"{self.email} is an admin."]


def ask_admin(questions: Questions) -> NewAdmin | None:
    if Member.objects.admins().exists() and not questions.has("--email"):
        return None
    email = questions.needed("--email", "The admin's email address", admins_address)
    if _account(email):
        question = "That address has an account. A new password (Enter to keep its own)"
        return NewAdmin(email, questions.optional(ADMIN_PASSWORD, question, good_password))
    return NewAdmin(email, questions.needed(ADMIN_PASSWORD, "A password", good_password))


def admins_address(typed: str) -> str:
    email = clean_address(typed)
    if member := _account(email):
        if Member.objects.admins().exists():
            raise ValidationError("That address has an account already. An admin can give it a role.")
        try:
            check_role(member=member, role=Role.ADMIN)
        except ValidationError:
            raise ValidationError("That account is unconfirmed or restricted. Use another address.") from None
    return email


def good_password(typed: str) -> str:
    validate_password(typed)
    return typed


def _account(email: str) -> Member | None:
    return Member.objects.filter(email=email).first()
