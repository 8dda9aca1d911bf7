"""This app's part in a member's export and erasure."""

from typing import Any

from django.db.models import Q

from matching.models.matches import Side
from members.blocks import blocks_by
from members.models import Block, Member
from safety.models import Departure
from safety.moderation import decisions_about
from safety.reports import reports_by


def export_data(member: Member) -> dict[str, Any]:
    blocks = blocks_by(member).filter(Q(member=member, kind=Block.Kind.LISTED) | Q(kind=Block.Kind.BLOCKED))
    return {
        # Without their hashes: setting a block's beside a listed address's would name a match.
        "blocks": list(blocks.order_by("pk").values("kind", "created_at")),
        "reports": list(reports_by(member).values("reason", "note", "created_at", "decided_at")),
        "decisions": list(
            decisions_about(member).values("action", "address", "message", "until", "created_at")
        ),
    }


def erase_data(*, member: Member) -> None:
    Departure.objects.bulk_create(
        Departure(side_id=side_id, address_hash=member.address_hash)
        for side_id in Side.objects.filter(partner=member).values_list("pk", flat=True)
    )
