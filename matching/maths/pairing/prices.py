"""What a place with each member is worth to the others: the dual solution of the relaxed pairing.

Each edge is taken in part, the more the further its worth exceeds the prices of its two members, and
prices move until nobody is over their room or without a match. That is Sinkhorn's scaling (Cuturi 2013).
As the softness falls, the parts near 0 or 1.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from matching.maths.pairing.entrants import Entrants, Floats
from matching.maths.pairing.objective import BELOW_FLOOR, Wants, hazards, pairs_in

# The softness at each step, in units of `best_pair`: from scratch, and from prices that are nearly right.
COOLING, RECOOLING = np.geomspace(2, 0.0005, 280), np.geomspace(0.01, 0.0005, 40)
STEP, MOMENTUM = 0.6, 0.7  # both ends of an edge move at once, so a whole step would overshoot
LARGEST_MISS = 0.5  # of a member's load, in logs; a price answers no more of it in one step
CONVICTION = 0.8  # how much of its last leaning an edge keeps by the end, which breaks ties


class Prices(NamedTuple):
    place: Floats  # negative for a member whom somebody must be paid to take
    chat: Floats  # what one more chat is worth to them, beside those that they can expect


def balance(
    entrants: Entrants, wants: Wants, edges: np.ndarray, softnesses: np.ndarray, start: Prices | None = None
) -> tuple[Prices, Floats]:
    """The prices, and the log-odds that each edge belongs in the pairing."""
    ends = pairs_in(edges)
    chance, cost = edges["chance"].copy(), edges["below_floor"] * BELOW_FLOOR
    touches = _by_member(ends, np.ones(ends.shape, np.float32), len(entrants))
    hazard = _by_member(ends, hazards(entrants, ends, chance[:, None]), len(entrants))
    sum_of_ends = touches.T
    room = np.maximum(wants.room, 1).astype(np.float32)
    place, chat = start or Prices(np.zeros_like(room), wants.chat)
    speed, leaning = np.zeros_like(room), np.zeros_like(chance)

    for step, softness in enumerate(softnesses.tolist()):
        leaning *= CONVICTION * (step / len(softnesses)) ** 2
        leaning += (chance * (sum_of_ends @ chat) - sum_of_ends @ place - cost) / softness
        taken = 1 / (1 + np.exp(-leaning.clip(-30, 30)))
        load = touches @ taken + 1e-20

        # A chat counts only if a member's other matches fail, and the others fill all places but one.
        others = (hazard @ taken) * (room - 1) / np.maximum(load, room)
        chat = (chat + wants.chat * np.exp(-others)) / 2

        ahead = place + MOMENTUM * speed
        fills_room, finds_one = (
            ahead + STEP * softness * np.log(load / aim).clip(-LARGEST_MISS, LARGEST_MISS)
            for aim in (room, 1)
        )
        moved = np.maximum(fills_room, finds_one.clip(-wants.first_match, 0))
        place, speed = moved, moved - place
    return Prices(place, chat), leaning


def _by_member(ends: np.ndarray, values: Floats, members: int) -> sparse.csc_array:
    """(members, edges), with a value at each end of each edge."""
    starts = np.arange(0, ends.size + 1, 2, dtype=np.int32)
    return sparse.csc_array((values.ravel(), ends.ravel().astype(np.int32), starts), (members, len(ends)))
