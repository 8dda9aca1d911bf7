"""Why a member got no match."""

from enum import IntEnum
from itertools import product

import numpy as np

from matching.maths.pairing.entrants import Indices, Seekers

TILE = 512


class Cause(IntEnum):
    """The rule that took away a member's last possible partner, when they are applied in this order."""

    NO_GENDER = 0
    ALL_MET = 1  # or blocked. This comes early, so that no later cause tells of somebody who has blocked them
    NO_AGE = 2
    NO_COMMON_GROUND = 3
    PARTNERS_FULL = 4


def causes(seekers: Seekers, left_out: Indices) -> Indices:
    """A `Cause` for each of these members. It is the number of rules that their best prospect passes."""
    passed = np.zeros(len(seekers), np.intp)
    for gender, sought in product(range(seekers.seeks.shape[1]), repeat=2):
        asking = np.intersect1d(seekers.seeking(gender, sought), left_out)
        others = seekers.seeking(sought, gender)
        for start in range(0, len(others), TILE):
            asking = asking[passed[asking] < Cause.PARTNERS_FULL]  # most find a prospect at once
            for first in range(0, len(asking), TILE):
                some = asking[first : first + TILE]
                passed[some] = np.maximum(passed[some], _rules_passed(seekers, some, others[start:][:TILE]))
    return passed[left_out]


def _rules_passed(seekers: Seekers, members: Indices, others: Indices) -> Indices:
    rules = [
        members[:, None] != others,
        ~seekers.bars[members][:, others].toarray(),
        seekers.ages_fit(members[:, None], others),
        seekers.have_common_ground(members[:, None], others),
    ]
    fits, passed = rules[0], np.zeros(len(members), np.intp)
    for rule in rules:
        fits &= rule
        passed += fits.any(axis=1)
    return passed
