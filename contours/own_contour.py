"""A member's own contour."""

from uuid import UUID

import numpy as np
from django.db import transaction
from django.shortcuts import get_object_or_404

from contours.maths.geometry.features import features
from contours.maths.geometry.layout import pack
from contours.models import Contour
from members.models import Member


def contour_for(viewer: Member) -> Contour:
    return get_object_or_404(Contour, member=viewer)


@transaction.atomic
def set_contour(
    *, member: Member, points: np.ndarray, pipeline_version: int, kept_from: UUID | None = None
) -> Contour:
    Contour.objects.filter(member=member).delete()
    return Contour.objects.create(
        member=member,
        packed=pack(points),
        features=[round(float(value), 7) for value in features(points)],
        pipeline_version=pipeline_version,
        kept_from=kept_from,
    )
