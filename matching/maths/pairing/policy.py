"""How a member's history enters a round: who is likely to answer, and whose turn it is."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from matching.maths.pairing.entrants import Entrants, Floats

FLOOR_FALLS_AFTER = 2  # rounds left out in a row
PRIORITY_PER_ROUND = 0.08  # expected mutual yeses that a round gives up for each round a member has waited
LONGEST_WAIT = 6
ANSWER_RATE, ANSWER_RATE_WEIGHT = 0.7, 1  # a prior, and how many matches of evidence it counts as
NARROW_SHARE, FEWEST_TO_HINT = 0.2, 5


def presence(answered: np.ndarray, offered: np.ndarray, idle_days: ArrayLike) -> Floats:
    """The chance of answering the next match: the member's record, halved after a long absence."""
    usual = (answered.sum() + 10 * ANSWER_RATE) / (offered.sum() + 10)
    record = (answered + ANSWER_RATE_WEIGHT * usual) / (offered + ANSWER_RATE_WEIGHT)
    months_away = np.clip((np.asarray(idle_days) - 14) / 30, 0, 1)
    return (record / (1 + months_away)).astype(np.float32)


def priority(left_out: np.ndarray, presence: Floats) -> Floats:
    """In proportion to presence, so that those who have gone do not rise to the front of the queue."""
    usual = presence.mean() if len(presence) else 0
    return (PRIORITY_PER_ROUND * np.minimum(left_out, LONGEST_WAIT) * presence * usual).astype(np.float32)


def floors(mean_face_ratings: Floats, margin: float | None, left_out: np.ndarray) -> Floats:
    """The lowest predicted rating that each member may be offered, for each gender."""
    if margin is None:
        return np.full_like(mean_face_ratings, -np.inf)
    waited = left_out[:, None] >= FLOOR_FALLS_AFTER
    return np.where(waited, -np.inf, mean_face_ratings + margin).astype(np.float32)


def seeks_narrowly(entrants: Entrants) -> NDArray[np.bool_]:
    """Whose own age range rules out most of those whose genders fit. Blocks and ratings play no part."""
    fitting, within = np.zeros((2, len(entrants)))
    for one, other in product(range(entrants.seeks.shape[1]), repeat=2):
        viewers = entrants.seeking(one, other)
        ages = np.sort(entrants.age[entrants.seeking(other, one)])
        fitting[viewers] += len(ages)
        within[viewers] += ages.searchsorted(entrants.oldest[viewers], "right")
        within[viewers] -= ages.searchsorted(entrants.youngest[viewers])
    # Among very few, the hint would give away a particular member's age.
    return (fitting >= FEWEST_TO_HINT) & (within < NARROW_SHARE * fitting)
