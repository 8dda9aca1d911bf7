"""This app's part in a member's export and erasure."""

from typing import Any
from urllib.parse import urlsplit

from members.models import Member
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
    waiting().filter(LANES["account"], address__iexact=member.email).delete()
