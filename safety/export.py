"""A member's own copy of their data."""

from datetime import timedelta
from typing import Any

from allauth.mfa.models import Authenticator
from django.db.models import Q
from django.http import JsonResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from chat.personal_data import chat_export
from common.limits import limit
from contours.maths.geometry.drawing import standalone_svg
from contours.maths.geometry.features import NAMES
from contours.models import Contour, PhotoJob
from matching.models.matches import Side
from matching.models.rounds import LeftOut
from matching.personal_data import export_taste
from members import profiles
from members.blocks import blocks_by
from members.models import Block, Member
from notifications.personal_data import export_notifications
from safety.moderation import decisions_about
from safety.reports import reports_by

FORMAT = 1
ACCOUNT = [
    "email",
    "joined_at",
    "confirmed_at",
    "last_login",
    "paused",
    "paused_by_admin",
    "suspended_until",
    "banned_at",
]


def export_file(*, member: Member) -> JsonResponse:
    limit(member, "export", times=10, per=timedelta(hours=1))
    name = content_disposition_header(as_attachment=True, filename=f"mkq-{timezone.localdate()}.json")
    readable = {"indent": 1, "ensure_ascii": False}
    return JsonResponse(_data_of(member), json_dumps_params=readable, headers={"Content-Disposition": name})


def _data_of(member: Member) -> dict[str, Any]:
    contour = Contour.objects.filter(member=member).first()
    unkept = PhotoJob.objects.filter(member=member, state=PhotoJob.State.TRACED).first()
    blocks = blocks_by(member).filter(Q(member=member, kind=Block.Kind.LISTED) | Q(kind=Block.Kind.BLOCKED))
    return {
        "format": FORMAT,
        "account": {"id": member.public_id, "community": member.community and member.community.name}
        | _fields(member, *ACCOUNT),
        "profile": _fields(member, *profiles.EDITABLE),
        "second_factors": list(
            Authenticator.objects.filter(user=member).values("type", "created_at", "last_used_at")
        ),
        "roles": list(member.groups.values_list("name", flat=True)),
        "consents": list(member.consents.order_by("pk").values("version", "given_at")),
        "contour": contour
        and _drawing(contour) | {"features": dict(zip(NAMES, contour.features, strict=True))},
        "contour_not_yet_kept": unkept and _drawing(unkept),
        **export_taste(member),
        "matches": [_match(side) for side in member.sides.select_related("match").order_by("pk")],
        "rounds_without_a_match": sum(LeftOut.objects.filter(member=member).values_list("rounds", flat=True)),
        **chat_export(member),
        "notifications": export_notifications(member),
        # Without their hashes: setting a block's beside a listed address's would name a match.
        "blocks": list(blocks.order_by("pk").values("kind", "created_at")),
        "reports": list(reports_by(member).values("reason", "note", "created_at", "decided_at")),
        "decisions": list(
            decisions_about(member).values("action", "address", "message", "until", "created_at")
        ),
    }


def _fields(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _drawing(drawn: Contour | PhotoJob) -> dict[str, Any]:
    points = drawn.points
    return {"created_at": drawn.created_at, "points": points.tolist(), "svg": standalone_svg(points)}


def _match(side: Side) -> dict[str, Any]:
    """The round's predictions are left out: they describe the partner's exact contour."""
    return (
        {"id": side.match.public_id}
        | _fields(side.match, "created_at", "deadline", "mutual_at")
        | _fields(side, "stage", "opened_at", "answer", "answered_at", "left_at", "blocked_at")
    )
