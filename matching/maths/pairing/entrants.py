"""The members of a round, and its rules, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

Indices = NDArray[np.intp]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]


class Surprise(NamedTuple):
    """How much of the step from the shown face's rating to the exact one's counts, upwards and downwards."""

    pleasant: float
    let_down: float


LASTING = Surprise(0, 1)  # a yes lasts if it holds for both faces, so the lower rating decides
# Tastes are known roughly, and a chat that the exact face ends is worse than none. So pairs are chosen
# with a margin on the side of the exact face.
CAUTIOUS = Surprise(0.4, 2.2)


class Market(NamedTuple):
    """Everyone of one gender who seeks a second, and everyone of the second who seeks the first."""

    rows: Indices
    columns: Indices


@dataclass(frozen=True)
class Seekers:
    """All that decides who may meet whom. One row per member; genders are numbered from 0."""

    gender: NDArray[np.int8]
    seeks: Mask  # (members, genders)
    age: NDArray[np.uint8]
    youngest: NDArray[np.uint8]
    oldest: NDArray[np.uint8]
    # Bit masks, (members, bytes). A pair needs a common bit in each, so one who has not said has them all.
    intentions: NDArray[np.uint8]
    languages: NDArray[np.uint8]
    barred: Indices  # (pairs, 2), in either order: blocked, listed or paired before

    def __len__(self) -> int:
        return len(self.gender)

    @cached_property
    def bars(self) -> sparse.csr_array:
        one, other, everyone = *self.barred.T.astype(np.int32), np.arange(len(self), dtype=np.int32)
        both_ways = np.r_[one, other, everyone], np.r_[other, one, everyone]
        return sparse.csr_array((np.ones(len(both_ways[0]), bool), both_ways), shape=(len(self), len(self)))

    def arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def only(self, members: Indices) -> Self:
        """These members alone, numbered in the order given."""
        place = np.full(len(self), -1, np.int32)
        place[members] = np.arange(len(members))
        barred = place[self.barred]
        rows = {name: array[members] for name, array in self.arrays().items() if name != "barred"}
        return replace(self, **rows, barred=barred[(barred[:, 0] >= 0) & (barred[:, 1] >= 0)])

    def seeking(self, gender: int, sought: int) -> Indices:
        return np.flatnonzero((self.gender == gender) & self.seeks[:, sought])

    def markets(self) -> Iterator[Market]:
        """Each pair whose genders fit lies in one of these."""
        for one, other in combinations_with_replacement(range(self.seeks.shape[1]), 2):
            market = Market(self.seeking(one, other), self.seeking(other, one))
            if len(market.rows) and len(market.columns):
                yield market

    # Each rule takes two arrays of members that broadcast: a list of pairs, or the sides of a tile.

    def genders_fit(self, one: Indices, other: Indices) -> Mask:
        return self.seeks[one, self.gender[other]] & self.seeks[other, self.gender[one]] & (one != other)

    def ages_fit(self, one: Indices, other: Indices) -> Mask:
        fits = (self.youngest[one] <= self.age[other]) & (self.age[other] <= self.oldest[one])
        fits &= self.youngest[other] <= self.age[one]
        fits &= self.age[one] <= self.oldest[other]
        return fits

    def have_common_ground(self, one: Indices, other: Indices) -> Mask:
        return _overlap(self.intentions, one, other) & _overlap(self.languages, one, other)

    def may_meet(self, one: Indices, other: Indices) -> Mask:
        fits = self.genders_fit(one, other) & self.ages_fit(one, other) & self.have_common_ground(one, other)
        if fits.any():
            one, other = np.broadcast_arrays(one, other)
            fits[fits] = ~self.bars[one[fits], other[fits]]
        return fits


def _overlap(masks: NDArray[np.uint8], one: Indices, other: Indices) -> Mask:
    common = masks[one, 0] & masks[other, 0]
    for byte in masks.T[1:]:
        if common.all():
            break
        common |= byte[one] & byte[other]
    return common != 0


@dataclass(frozen=True)
class Entrants(Seekers):
    """With all that decides what a pair is worth."""

    room: NDArray[np.int8]  # the most matches that each may get
    faces: Floats  # (members, d): the exact face
    shown: Floats  # (members, d): the face that a match sees before two yeses
    tastes: Floats  # (members, d): times a face, the predicted rating
    slope: Floats  # the log-odds of a yes are slope * rating + offset + what the two share; slope is positive
    offset: Floats
    interests: Floats  # (members, k): the product of two members' rows is what they share, in log-odds
    floors: Floats  # (members, genders): the lowest rating of an exact face that is above the floor, or -inf
    presence: Floats  # the chance of answering at all
    priority: Floats  # what it is worth, beyond the usual, that this member gets a match

    def rating(self, viewers: Indices, faces: Floats) -> Floats:
        return np.einsum("id,id->i", self.tastes[viewers], faces)

    def yes_chance(self, viewers: Indices, partners: Indices) -> Floats:
        """For each viewer who answers, the chance of a yes to the face that they are shown."""
        return self._chance(viewers, partners, self.rating(viewers, self.shown[partners]))

    def lasting_chance(self, viewers: Indices, partners: Indices, surprise: Surprise) -> Floats:
        shown = self.rating(viewers, self.shown[partners])
        step = self.rating(viewers, self.faces[partners]) - shown
        return self._chance(viewers, partners, shown + np.minimum(*(share * step for share in surprise)))

    def _chance(self, viewers: Indices, partners: Indices, ratings: Floats) -> Floats:
        shared = np.einsum("ik,ik->i", self.interests[viewers], self.interests[partners])
        return expit(self.slope[viewers] * ratings + self.offset[viewers] + shared)

    def chat_chance(self, pairs: Indices, surprise: Surprise = CAUTIOUS) -> Floats:
        """That both answer, and both yeses last."""
        one, other = pairs.T
        both_answer = self.presence[one] * self.presence[other]
        return (
            both_answer
            * self.lasting_chance(one, other, surprise)
            * self.lasting_chance(other, one, surprise)
        )

    def count_matches(self, pairs: Indices) -> Indices:
        return np.bincount(pairs.ravel(), minlength=len(self))
