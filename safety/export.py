"""A member's own copy of their data."""

from datetime import timedelta
from typing import Any

from django.http import JsonResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from common.limits import limit
from members.models import Member
from safety.parts import PARTS

FORMAT = 1


def export_file(*, member: Member) -> JsonResponse:
    limit(member, "export", times=10, per=timedelta(hours=1))
    name = content_disposition_header(as_attachment=True, filename=f"mkq-{timezone.localdate()}.json")
    readable = {"indent": 1, "ensure_ascii": False}
    return JsonResponse(_data_of(member), json_dumps_params=readable, headers={"Content-Disposition": name})


def _data_of(member: Member) -> dict[str, Any]:
    data: dict[str, Any] = {"format": FORMAT}
    for part in PARTS:
        data |= part.export_data(member)
    return data
