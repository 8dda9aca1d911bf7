"""What a shard's pairing proposes, as it is stored until the round is published."""

import io
from dataclasses import dataclass, fields, replace

import numpy as np

from matching.maths.pairing import policy
from matching.maths.pairing.causes import Cause, causes
from matching.maths.pairing.entrants import LASTING
from matching.maths.pairing.objective import hazards
from matching.models.rounds import Reason
from matching.rounds.gathering import Gathered

FORMAT = 2


@dataclass(frozen=True)
class Proposal:
    # A row for each eligible member, in order of id.
    ids: np.ndarray
    gender: np.ndarray
    seeks: np.ndarray
    room: np.ndarray
    presence: np.ndarray
    families: np.ndarray
    reasons: np.ndarray  # the `Reason` that holds if they end up with no match, as bytes
    narrow_spans: np.ndarray  # for `LeftOut`, or 0
    # A row for each pair, and a column for each of its sides.
    pairs: np.ndarray  # of rows above, the lower first
    ratings: np.ndarray  # of the face that is shown
    yes_chances: np.ndarray
    hazards: np.ndarray
    # How many other members each `Reason` keeps out, in that class's order.
    obstacles: np.ndarray

    @classmethod
    def of(cls, gathered: Gathered, pairs: np.ndarray) -> "Proposal":
        entrants, pairs = gathered.entrants, np.sort(pairs)
        viewers, partners = pairs.ravel(), pairs[:, ::-1].ravel()
        left_out = np.flatnonzero(entrants.count_matches(pairs) == 0)
        reasons = np.full(len(entrants), Reason.WITHDRAWN.value, np.array(Reason.values, bytes).dtype)
        reasons[left_out] = np.array([Reason[cause.name].value for cause in Cause])[
            causes(entrants, left_out)
        ]
        spans = np.zeros(len(entrants), int)
        spans[left_out] = ((entrants.oldest - entrants.youngest + 1) * policy.seeks_narrowly(entrants))[
            left_out
        ]
        return cls(
            ids=gathered.ids,
            gender=entrants.gender,
            seeks=entrants.seeks,
            room=entrants.room,
            presence=entrants.presence,
            families=gathered.families,
            reasons=reasons,
            narrow_spans=spans,
            pairs=pairs,
            ratings=entrants.rating(viewers, entrants.shown[partners]).reshape(-1, 2),
            yes_chances=entrants.yes_chance(viewers, partners).reshape(-1, 2),
            hazards=hazards(entrants, pairs, entrants.chat_chance(pairs, LASTING)[:, None]),
            obstacles=np.array([gathered.obstacles.get(reason, 0) for reason in Reason.values]),
        )

    @property
    def pair_ids(self) -> np.ndarray:
        return self.ids[self.pairs]

    @property
    def match_counts(self) -> np.ndarray:
        return np.bincount(self.pairs.ravel(), minlength=len(self.ids))

    def only(self, kept: np.ndarray) -> "Proposal":
        """With these of its pairs."""
        of_pairs = ["pairs", "ratings", "yes_chances", "hazards"]
        return replace(self, **{name: getattr(self, name)[kept] for name in of_pairs})

    def pack(self) -> bytes:
        stream = io.BytesIO()
        np.savez(stream, format=FORMAT, **{field.name: getattr(self, field.name) for field in fields(self)})
        return stream.getvalue()

    @classmethod
    def unpack(cls, data: bytes | memoryview) -> "Proposal":
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            arrays = dict(stored)
        if arrays.pop("format") != FORMAT:
            raise ValueError("this round was started by another release; run a new one")
        return cls(**arrays)
