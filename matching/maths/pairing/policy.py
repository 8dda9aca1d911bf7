"""How a member enters a round: with how much room, how likely to answer, and whose turn it is."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from matching.maths.pairing.entrants import Floats, Mask, Seekers

MORE_IF_SCARCE = 2
PRIORITY_PER_ROUND = 0.08  # expected chats that a round gives up for each round a member has waited
LONGEST_WAIT = 6
ANSWER_RATE, ANSWER_RATE_WEIGHT = 0.7, 3  # a prior, and how many matches of evidence it counts as
NARROW_SHARE, FEWEST_TO_HINT = 0.2, 5


def room(seekers: Seekers, usual: int, asked: np.ndarray) -> NDArray[np.int8]:
    """The usual number of matches, or on a scarce side their share of what the other side would like.

    Nobody has more than they `asked` for, where that is not 0.
    """
    asked = np.where(asked > 0, asked, usual + MORE_IF_SCARCE)
    wished, places = np.minimum(asked, usual), np.full(len(seekers), usual)
    for market in seekers.markets():
        for side, others in (market, market[::-1]):
            places[side] = np.maximum(places[side], round(wished[others].sum() / len(side)))
    return np.minimum(places.clip(max=usual + MORE_IF_SCARCE), asked).astype(np.int8)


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


def floors(mean_face_ratings: Floats, margin: float | None) -> Floats:
    """The lowest predicted rating that counts as above each member's floor, for each gender."""
    return (mean_face_ratings + (-np.inf if margin is None else margin)).astype(np.float32)


def seeks_narrowly(seekers: Seekers) -> Mask:
    """Whose own age range rules out most of those whose genders fit.

    Those who are barred do not count, or the hint could tell that somebody who has listed them has joined.
    """
    fitting, within = np.zeros((2, len(seekers)))
    for one, other in product(range(seekers.seeks.shape[1]), repeat=2):
        viewers = seekers.seeking(one, other)
        ages = np.sort(seekers.age[seekers.seeking(other, one)])
        fitting[viewers] += len(ages)
        within[viewers] += ages.searchsorted(seekers.oldest[viewers], "right")
        within[viewers] -= ages.searchsorted(seekers.youngest[viewers])
    viewers, barred = seekers.bars.nonzero()
    # A member is barred from themselves, and was counted if they seek their own gender.
    counted = seekers.seeks[viewers, seekers.gender[barred]] & seekers.seeks[barred, seekers.gender[viewers]]
    viewers, ages = viewers[counted], seekers.age[barred[counted]]
    in_range = (seekers.youngest[viewers] <= ages) & (ages <= seekers.oldest[viewers])
    fitting -= np.bincount(viewers, minlength=len(seekers))
    within -= np.bincount(viewers[in_range], minlength=len(seekers))
    # Among very few, the hint would give away a particular member's age.
    return (fitting >= FEWEST_TO_HINT) & (within < NARROW_SHARE * fitting)
