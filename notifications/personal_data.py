"""This app's part in a member's export and erasure."""

from typing import Any
from urllib.parse import urlsplit

from django.db.models import Q

from members.models import Member, Move
from notifications.delivery import LANES, waiting
from notifications.preferences import preferences_of


def export_data(member: Member) -> dict[str, Any]:
    notifications = {
        "settings": preferences_of(member),
        # The rest of an endpoint is a credential.
        "devices": [
            {"push_service": urlsplit(device.endpoint).hostname, "added_at": device.created_at}
            for device in member.devices.order_by("pk")
        ],
        "notices": list(member.notices.order_by("pk").values("kind", "channel", "state", "created_at")),
    }
    return {"notifications": notifications}


def erase_data(*, member: Member) -> None:
    """Account mail names an address and no member, so deleting the member would not reach it."""
    moving_to = Move.objects.filter(member=member).values("email")
    waiting().filter(LANES["account"], Q(address__iexact=member.email) | Q(address__in=moving_to)).delete()
