"""This app's part in a member's export and erasure."""

from typing import Any

from contours.maths.geometry.drawing import standalone_svg
from contours.maths.geometry.features import NAMES
from contours.models import Contour, PhotoJob
from contours.photos import discard_photo
from members.models import Member


def export_data(member: Member) -> dict[str, Any]:
    contour = Contour.objects.filter(member=member).first()
    unkept = PhotoJob.objects.filter(member=member, state=PhotoJob.State.TRACED).first()
    return {
        "consents": list(member.consents.order_by("pk").values("version", "given_at")),
        "contour": contour
        and _drawing(contour) | {"features": dict(zip(NAMES, contour.features, strict=True))},
        "contour_not_yet_kept": unkept and _drawing(unkept),
    }


def erase_data(*, member: Member) -> None:
    discard_photo(member=member)


def _drawing(drawn: Contour | PhotoJob) -> dict[str, Any]:
    points = drawn.points
    return {"created_at": drawn.created_at, "points": points.tolist(), "svg": standalone_svg(points)}
