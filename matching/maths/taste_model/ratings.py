"""Ratings as arrays, and the ways in which the model cuts them up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

LOWEST, HIGHEST = 1, 7
BATCH_CELLS = 8192  # ratings in one batch: few enough to stay in the CPU's cache


@dataclass(frozen=True)
class Ratings:
    """Three parallel arrays: who (from 0) gave which card (a row of the deck) what value."""

    members: NDArray
    cards: NDArray
    values: NDArray

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, which: NDArray | slice) -> "Ratings":
        return Ratings(self.members[which], self.cards[which], self.values[which])

    @classmethod
    def from_table(cls, cards: NDArray, values: NDArray) -> "Ratings":
        """From two arrays with a row for each member and a column for each rating."""
        return cls(np.repeat(np.arange(len(cards)), cards.shape[1]), cards.ravel(), values.ravel())

    def places(self) -> NDArray:
        """For each rating, how many by the same member come before it."""
        order = np.argsort(self.members, kind="stable")
        members = self.members[order]
        places = np.empty(len(self), dtype=int)
        places[order] = np.arange(len(self)) - np.searchsorted(members, members)
        return places

    def batches(self) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
        """Members who gave equally many ratings, with their cards and values as rectangular arrays."""
        order = np.argsort(self.members, kind="stable")
        members, starts, counts = np.unique(self.members[order], return_index=True, return_counts=True)
        for count in np.unique(counts):
            alike = np.flatnonzero(counts == count)
            step = max(1, BATCH_CELLS // max(count, 32))
            for first in range(0, len(alike), step):
                batch = alike[first : first + step]
                cells = order[starts[batch, None] + np.arange(count)]
                yield members[batch], self.cards[cells], self.values[cells]
