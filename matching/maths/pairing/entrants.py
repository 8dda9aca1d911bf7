"""The members of a round, and its rules, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

Indices = NDArray[np.intp]
Floats = NDArray[np.float32]


class Market(NamedTuple):
    """Everyone of one gender who seeks a second, and everyone of the second who seeks the first."""

    rows: Indices
    columns: Indices


@dataclass(frozen=True)
class Entrants:
    """One row per member. Genders are numbered from 0."""

    gender: NDArray[np.int8]
    seeks: NDArray[np.bool_]  # (members, genders)
    age: NDArray[np.uint8]
    youngest: NDArray[np.uint8]
    oldest: NDArray[np.uint8]
    faces: Floats  # (members, d)
    tastes: Floats  # (members, d): times a face, the predicted rating
    slope: Floats  # the log-odds of a yes are slope * rating + offset; slope is positive
    offset: Floats
    floors: Floats  # (members, genders): the lowest rating that may be offered, or -inf
    presence: Floats  # the chance of answering at all
    priority: Floats  # added to the worth of each pair that the member is in
    barred: Indices  # (pairs, 2), in either order: blocked, listed or paired before

    def __len__(self) -> int:
        return len(self.gender)

    @cached_property
    def bars(self) -> sparse.csr_array:
        both_ways = np.concatenate(
            [self.barred, self.barred[:, ::-1], np.arange(len(self)).repeat(2).reshape(-1, 2)]
        )
        return sparse.csr_array((np.ones(len(both_ways), bool), both_ways.T), shape=(len(self), len(self)))

    def arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def only(self, members: Indices) -> "Entrants":
        """These members alone, numbered in the order given."""
        place = np.full(len(self), -1)
        place[members] = np.arange(len(members))
        barred = place[self.barred]
        rows = {name: array[members] for name, array in self.arrays().items() if name != "barred"}
        return Entrants(**rows, barred=barred[(barred >= 0).all(axis=1)])

    def seeking(self, gender: int, sought: int) -> Indices:
        return np.flatnonzero((self.gender == gender) & self.seeks[:, sought])

    def markets(self) -> Iterator[Market]:
        """Each pair whose genders fit lies in one of these."""
        for one, other in combinations_with_replacement(range(self.seeks.shape[1]), 2):
            market = Market(self.seeking(one, other), self.seeking(other, one))
            if len(market.rows) and len(market.columns):
                yield market

    def rating(self, viewers: Indices, shown: Indices) -> Floats:
        return np.einsum("id,id->i", self.tastes[viewers], self.faces[shown])

    def yes_chance(self, viewers: Indices, shown: Indices) -> Floats:
        """For each viewer who answers, the chance that it is a yes."""
        return expit(self.slope[viewers] * self.rating(viewers, shown) + self.offset[viewers])

    def mutual_chance(self, pairs: Indices) -> Floats:
        one, other = pairs.T
        both_answer = self.presence[one] * self.presence[other]
        return both_answer * self.yes_chance(one, other) * self.yes_chance(other, one)
