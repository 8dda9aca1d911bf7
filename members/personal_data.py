"""This app's part in a member's export and erasure."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType

from common.exporting import fields_of
from members import profiles
from members.blocks import leave_blocks_behind
from members.models import Identity, Member, Move, Session

ACCOUNT = [
    "email",
    "joined_at",
    "confirmed_at",
    "last_login",
    "last_seen_on",
    "warned_at",
    "paused",
    "paused_by_admin",
    "suspended_until",
    "banned_at",
]


def export_data(member: Member) -> dict[str, Any]:
    return {
        "account": {"id": member.public_id, "community": member.community and member.community.name}
        | fields_of(member, *ACCOUNT),
        "profile": fields_of(member, *profiles.EDITABLE, "shows_exact", "language", "browser_language"),
        "second_factors": list(
            Authenticator.objects.filter(user=member).values("type", "created_at", "last_used_at")
        ),
        "single_sign_on": list(Identity.objects.filter(member=member).values("provider", "created_at")),
        "roles": list(member.groups.values_list("name", flat=True)),
        "consents": list(
            member.consents.order_by("pk").values("version", "wording", "given_at", "withdrawn_at")
        ),
        "new_address": Move.objects.filter(member=member).values_list("email", flat=True).first(),
    }


def erase_data(*, member: Member) -> None:
    leave_blocks_behind(member=member)
    LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(Member), object_id=str(member.pk)
    ).delete()


def halfway_sessions(member: Member) -> list[str]:
    """One that is halfway through a login or a reset has no member yet, but knows the address."""
    anonymous = Session.objects.filter(member=None).iterator()
    return [session.pk for session in anonymous if repr(member.email) in repr(session.get_decoded())]
