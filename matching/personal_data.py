"""This app's part in a member's export and erasure."""

from typing import Any

from django.utils import timezone

from common.exporting import fields_of
from matching.matches.fetching import waiting_sides
from matching.models.matches import Match, Side
from matching.models.rounds import LeftOut
from matching.models.tastes import Rating, Taste
from matching.rounds.funnel import keep_in_totals
from matching.tastes.ratings import rating_state_of
from members.models import Member


def export_data(member: Member) -> dict[str, Any]:
    return _taste(member) | {
        "matches": [_match(side) for side in member.sides.select_related("match").order_by("pk")],
        "rounds_without_a_match": sum(LeftOut.objects.filter(member=member).values_list("rounds", flat=True)),
    }


def erase_data(*, member: Member) -> None:
    keep_in_totals(member=member)
    _forget_veils(member)


def forget_face_and_taste(*, member: Member) -> None:
    """When consent is withdrawn: the ratings, and all that rounds derived from them or from the contour."""
    Rating.objects.filter(member=member).delete()
    Taste.objects.filter(member=member).delete()
    LeftOut.objects.filter(member=member).delete()
    # Whatever either had answered, so that the end gives no answer away.
    unsettled = waiting_sides().filter(member=member).values("match")
    Match.objects.filter(pk__in=unsettled).update(ended_at=timezone.now())
    both_sides = Side.objects.filter(match__in=member.sides.values("match"))
    both_sides.update(predicted_rating=None, predicted_chance=None)
    _forget_veils(member)


def _forget_veils(member: Member) -> None:
    Side.objects.filter(partner=member).update(family=None, stand_in=b"")


def _taste(member: Member) -> dict[str, Any]:
    ratings = Rating.objects.filter(member=member).order_by("pk")
    rows = ratings.values_list("card__public_id", "card__deck__gender", "value", "created_at")
    if not rows:
        return {"ratings": [], "taste": None}
    calibration = rating_state_of(member)
    return {
        "ratings": [
            {"card": str(card), "gender": gender, "value": value, "rated_at": when.isoformat()}
            for card, gender, value, when in rows
        ],
        "taste": {
            "known_per_cent": calibration.meter,
            "vector": calibration.posterior.vector.round(4).tolist(),
        },
    }


def _match(side: Side) -> dict[str, Any]:
    """The round's predictions are left out: they describe the partner's exact contour."""
    return (
        {"id": side.match.public_id}
        | fields_of(side.match, "created_at", "deadline", "mutual_at")
        | fields_of(side, "stage", "opened_at", "answer", "answered_at", "met", "left_at", "blocked_at")
    )
