"""The best that any pairing could do, from SciPy's exact solvers. Tests and benchmarks compare with it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, linear_sum_assignment, milp

from matching.maths.pairing.entrants import Entrants, Indices
from matching.maths.pairing.objective import (
    BELOW_FLOOR,
    FIRST_MATCH,
    best_pair,
    hazards,
    members_with_a_chat,
    pairs_in,
)
from matching.maths.pairing.scoring import ROUNDING, all_edges, tiles

# A member's chance of a chat, 1 - exp(-hazard), is concave, so its tangents at these hazards bound it.
TANGENTS = -2 * np.log1p(-(np.linspace(0, 0.95, 24) ** 1.5))


class Worth(NamedTuple):
    total: float
    chats: float  # the part of it that is members with a lasting chat
    without_match: int
    below_floor: int

    def share_of(self, best: "Worth") -> float:
        """First matches are most of the total and would hide a loss of chats, so both have to be near."""
        return min(self.total / best.total, self.chats / best.chats) if best.chats else 1


def worth_of(entrants: Entrants, pairs: Indices) -> Worth:
    viewers, partners = pairs.ravel(), pairs[:, ::-1].ravel()
    margins = (
        entrants.rating(viewers, entrants.faces[partners])
        - entrants.floors[viewers, entrants.gender[partners]]
    )
    below_floor = int((entrants.slope[viewers] * margins < -ROUNDING).reshape(-1, 2).any(axis=1).sum())
    matched, chats = entrants.count_matches(pairs) > 0, members_with_a_chat(entrants, pairs)
    total = chats + _first_match(entrants) @ matched - BELOW_FLOOR * best_pair(entrants) * below_floor
    return Worth(float(total), chats, int((~matched).sum()), below_floor)


def _first_match(entrants: Entrants) -> np.ndarray:
    return FIRST_MATCH * best_pair(entrants) + entrants.priority.astype(float)


def pair_by_highs(entrants: Entrants) -> Indices:
    """The variables are each edge, then each member's hazard, chance of a chat, and having a match."""
    edges = all_edges(entrants)
    size, count = len(entrants), len(edges)
    ends = np.r_[edges["one"], edges["other"]], np.tile(np.arange(count), 2)
    matches = sparse.csr_array((np.ones(2 * count), ends), (size, count))
    hazard = sparse.csr_array((hazards(entrants, ends[0], np.tile(edges["chance"], 2)), ends), (size, count))
    each = sparse.eye_array(size)
    rows = [
        ([matches, None, None, None], entrants.room),
        ([-matches, None, None, each], np.zeros(size)),
        ([-hazard, each, None, None], np.zeros(size)),
        *(
            ([None, -np.exp(-at) * each, each, None], np.full(size, 1 - (1 + at) * np.exp(-at)))
            for at in TANGENTS
        ),
    ]
    costs = BELOW_FLOOR * best_pair(entrants) * edges["below_floor"]
    worth = np.r_[-costs, np.zeros(size), entrants.presence, _first_match(entrants)]
    result = milp(
        -1000 * worth,  # its tolerances are absolute
        constraints=LinearConstraint(
            sparse.block_array([row for row, _ in rows]), ub=np.concatenate([limit for _, limit in rows])
        ),
        integrality=np.arange(len(worth)) < count,
        bounds=Bounds(0, np.r_[np.ones(count), np.full(size, np.inf), np.ones(2 * size)]),
        options={"mip_rel_gap": 5e-5},
    )
    return pairs_in(edges[result.x[:count] > 0.5])


def pair_by_assignment(entrants: Entrants) -> Indices:
    """The whole matrix, and SciPy's assignment. It is exact for two sides and one match each."""
    [market] = entrants.markets()
    [tile] = tiles(entrants, market, len(market.rows), len(market.columns))
    first_match = _first_match(entrants)
    worth = 2 * tile.chance + first_match[market.rows, None] + first_match[market.columns]
    worth -= BELOW_FLOOR * best_pair(entrants) * tile.below_floor
    rows, columns = linear_sum_assignment(worth * tile.allowed, maximize=True)
    return np.column_stack([market.rows[rows], market.columns[columns]])[tile.allowed[rows, columns]]
