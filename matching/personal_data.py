"""This app's part in a member's export and erasure."""

from typing import Any

from matching.models.tastes import Rating
from matching.tastes.ratings import rating_state_of
from members.models import Member


def export_taste(member: Member) -> dict[str, Any]:
    """A member's ratings and taste, as JSON, for their own copy of their data."""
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
