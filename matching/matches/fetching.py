"""Fetching matches for a viewer."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from matching.models.matches import Side
from members.models import Member


def matches_for(viewer: Member) -> QuerySet[Side]:
    sides = viewer.sides.order_by("-pk")
    return sides.select_related("match", "partner__community", "partner__contour").defer(
        "partner__contour__features"
    )


def match_for(viewer: Member, public_id: UUID) -> Side:
    """The viewer's side of a match, in any stage. Its `stage` says what they may see and do."""
    return get_object_or_404(matches_for(viewer), match__public_id=public_id)


def waiting_sides() -> QuerySet[Side]:
    """Those whose member sits rounds out. No answer frees either member but the second yes."""
    return Side.objects.filter(
        match__deadline__gt=timezone.now(), match__mutual_at=None, match__ended_at=None, partner__isnull=False
    )
