"""This app's part in a member's export and erasure."""

from typing import Any

from common.exporting import fields_of
from matching.models.matches import Side
from matching.models.rounds import LeftOut
from matching.models.tastes import Rating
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
