"""What a pairing is worth: the expected number of members with at least one lasting chat.

Two things outweigh any chat. Every member who gets a match adds FIRST_MATCH, and every pair below the
floor costs BELOW_FLOOR. So the floor gives way just where it would leave one of the two with nobody.
"""

from dataclasses import dataclass

import numpy as np

from matching.maths.pairing.entrants import Entrants, Floats, Indices, Mask

FIRST_MATCH, BELOW_FLOOR = np.float32(2), np.float32(1)  # in units of `best_pair`

# A pair that keeps the rules, and its chance of a lasting chat.
Edge = np.dtype([("one", "<i4"), ("other", "<i4"), ("chance", "<f4"), ("below_floor", "?")], align=True)
NO_EDGES = np.empty(0, Edge)


def pairs_in(edges: np.ndarray) -> Indices:
    return np.column_stack([edges["one"], edges["other"]]).astype(np.intp)


def best_pair(entrants: Entrants) -> float:
    """The most chats that one pair can add: one for each, whenever both answer."""
    return 2 * float(entrants.presence.max(initial=1e-6)) ** 2


def hazards(entrants: Entrants, members: Indices, chances: Floats) -> Floats:
    """For a member who answers, exp(-the sum of these) is the chance that no match becomes a chat."""
    return -np.log1p(-np.minimum(chances / entrants.presence[members], np.float32(0.999)))


def chat_chances(entrants: Entrants, pairs: Indices, chances: Floats) -> Floats:
    """For each member, if they answer, the chance of at least one lasting chat."""
    members = pairs.ravel()
    hazard = np.bincount(members, hazards(entrants, members, chances.repeat(2)), len(entrants))
    return -np.expm1(-hazard).astype(np.float32)


def members_with_a_chat(entrants: Entrants, pairs: Indices) -> float:
    return float(entrants.presence @ chat_chances(entrants, pairs, entrants.chat_chance(pairs)))


@dataclass(frozen=True)
class Wants:
    """What each member still has to gain, once some pairs are settled. Worths are in units of `best_pair`."""

    room: Indices
    first_match: Floats  # nothing, for one who has a match
    chat: Floats  # the less, the likelier that they have one already

    @classmethod
    def after(cls, entrants: Entrants, settled: np.ndarray) -> "Wants":
        pairs, unit = pairs_in(settled), best_pair(entrants)
        matches = entrants.count_matches(pairs)
        return cls(
            room=entrants.room - matches,
            first_match=(FIRST_MATCH + entrants.priority / unit) * (matches == 0),
            chat=(1 - chat_chances(entrants, pairs, settled["chance"])) / unit,
        )

    def __getitem__(self, members: Indices) -> "Wants":
        return Wants(self.room[members], self.first_match[members], self.chat[members])

    def admit(self, edges: np.ndarray) -> Mask:
        """Which edges could be added: both have room, and below the floor one of them has nobody."""
        one, other, has_room, has_nobody = edges["one"], edges["other"], self.room > 0, self.first_match > 0
        needed = ~edges["below_floor"] | has_nobody[one] | has_nobody[other]
        return has_room[one] & has_room[other] & needed
