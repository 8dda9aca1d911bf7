"""The counts that a round keeps of itself."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from contours.maths.geometry.shape_model import GENDERS
from matching.models.rounds import Reason, Round
from matching.rounds.proposals import Proposal


def fill_in_figures(round_: Round, proposals: Sequence[Proposal]) -> None:
    """Sets them on `round_`, without saving it."""
    matches = np.concatenate([each.match_counts for each in proposals])
    gender, seeks, room, reasons, yes_chances = (
        np.concatenate([getattr(each, name) for each in proposals])
        for name in ["gender", "seeks", "room", "reasons", "yes_chances"]
    )
    round_.eligible, round_.pairs = len(matches), len(yes_chances)
    round_.match_counts = np.bincount(matches).tolist()
    round_.supply = _supply(gender, seeks, room, matches)

    obstacles = np.sum([each.obstacles for each in proposals], axis=0).tolist()
    left_out = Counter(dict(zip(Reason.values, obstacles, strict=True)))
    round_.left_out = dict(left_out + Counter(reasons[matches == 0].astype(str).tolist()))

    yeses = yes_chances * np.concatenate([each.presence[each.pairs] for each in proposals])
    round_.expected_yeses, round_.expected_mutual = float(yeses.sum()), float(yeses.prod(axis=1).sum())
    round_.expected_chatting = sum(map(_members_with_a_chat, proposals))


def _members_with_a_chat(proposal: Proposal) -> float:
    hazard = np.bincount(proposal.pairs.ravel(), proposal.hazards.ravel(), len(proposal.ids))
    return float(proposal.presence @ -np.expm1(-hazard))


def _supply(
    gender: np.ndarray, seeks: np.ndarray, room: np.ndarray, matches: np.ndarray
) -> list[dict[str, str | int]]:
    rows: list[dict[str, str | int]] = []
    for one, other in product(range(len(GENDERS)), repeat=2):
        these, those = (gender == one) & seeks[:, other], (gender == other) & seeks[:, one]
        if these.any():
            counts = {
                "members": these.sum(),
                "places": room[these].sum(),
                "partners": those.sum(),
                "wanted": room[those].sum(),
                "none": (matches[these] == 0).sum(),
                "one": (matches[these] == 1).sum(),
                "more": (matches[these] > 1).sum(),
            }
            genders = {"gender": GENDERS[one], "seeks": GENDERS[other]}
            rows.append({**genders, **{name: int(count) for name, count in counts.items()}})
    return rows
