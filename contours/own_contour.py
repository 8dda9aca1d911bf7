"""A member's own contour."""

from uuid import UUID

import numpy as np
from django.db import transaction
from django.shortcuts import get_object_or_404

from contours.decks import current_decks, shape_model_of
from contours.maths.geometry.features import features
from contours.maths.geometry.layout import pack
from contours.maths.geometry.veil import veil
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


def example_veil(*, member: Member, contour: Contour) -> np.ndarray:
    """Shown only to the member, so it needs no secret and may stay the same from visit to visit."""
    model = shape_model_of(current_decks([member.gender])[member.gender])
    return veil(contour.points, model, None, np.random.default_rng(contour.pk))
