"""This app's part in a member's export and erasure."""

from typing import Any

from contours.maths.geometry.drawing import standalone_svg
from contours.maths.geometry.features import NAMES
from contours.models import Contour, PhotoJob
from contours.own_look import choices_of, look_of
from contours.photos import discard_photo
from members.models import Member


def export_data(member: Member) -> dict[str, Any]:
    contour = Contour.objects.filter(member=member).first()
    unkept = PhotoJob.objects.filter(member=member, state=PhotoJob.State.TRACED).first()
    return {
        "contour": contour
        and _drawing(contour, member) | {"features": dict(zip(NAMES, contour.features, strict=True))},
        "contour_not_yet_kept": unkept and _drawing(unkept, member),
        "look": choices_of(member),
    }


def erase_data(*, member: Member) -> None:
    discard_photo(member=member)


def _drawing(drawn: Contour | PhotoJob, member: Member) -> dict[str, Any]:
    picture = standalone_svg(drawn.points, look_of(member))
    return {"created_at": drawn.created_at, "points": drawn.points.tolist(), "svg": picture}
