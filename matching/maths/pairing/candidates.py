"""Each member's few best partners at the going prices, found without holding the whole matrix."""

from math import ceil

import numpy as np

from matching.maths.pairing.entrants import Entrants, Floats, Indices, Market
from matching.maths.pairing.scoring import FORBIDDEN, tiles

CANDIDATES = 16
TILE = 512
JITTER = 0.008  # of the highest price
PAIRS_PER_BLOCK = 250_000_000  # a few seconds of one core

Edge = np.dtype([("one", "<i4"), ("other", "<i4"), ("worth", "<f4")])


def count_blocks(entrants: Entrants) -> int:
    pairs = sum(len(rows) * len(columns) for rows, columns in entrants.markets())
    return max(1, ceil(pairs / PAIRS_PER_BLOCK))


def find_candidates(
    entrants: Entrants, prices: Floats, rng: np.random.Generator, block: int = 0, blocks: int = 1
) -> np.ndarray:
    """The `Edge`s that one of `blocks` independent shares of the work proposes."""
    # Members with the same taste would otherwise all propose to the same few.
    jitter = rng.random((TILE, TILE), np.float32) * np.float32(JITTER * prices.max(initial=0))
    found = [np.empty(0, Edge)]
    for rows, columns in entrants.markets():
        if len(rows) > block:
            market = Market(rows[block::blocks], columns)
            found += _scan(entrants, market, prices - entrants.priority, jitter, ceil(CANDIDATES / blocks))
    return np.concatenate(found)


def _scan(
    entrants: Entrants, market: Market, costs: Floats, jitter: Floats, per_column: int
) -> list[np.ndarray]:
    """Keep the best of each row and of each column in every tile, then the best few of those.

    That is almost each member's top few, and an argmax costs a fiftieth of a partial sort.
    """
    rows, columns = market
    height = min(TILE, ceil(len(rows) / per_column))
    width = min(TILE, ceil(len(columns) / CANDIDATES))
    row_best = _Leaders(ceil(len(columns) / width), len(rows))
    column_best = _Leaders(ceil(len(rows) / height), len(columns))
    row_costs, column_costs = costs[rows], costs[columns]
    for down, along, tile in tiles(entrants, market, height, width):
        gain = tile - column_costs[along]
        gain -= row_costs[down, None]
        gain += jitter[: tile.shape[0], : tile.shape[1]]

        here = np.arange(tile.shape[0]), gain.argmax(axis=1)
        row_best.enter((along.start // width, down), columns[along][here[1]], tile[here], gain[here])

        # argmax down the columns is slow, so look for each column's maximum instead.
        hit_rows, hit_columns = np.divmod(np.flatnonzero(gain == gain.max(axis=0)), tile.shape[1])
        winners = np.zeros(tile.shape[1], np.intp)
        winners[hit_columns] = hit_rows
        here = winners, np.arange(tile.shape[1])
        column_best.enter((down.start // height, along), rows[down][winners], tile[here], gain[here])
    return [row_best.edges(entrants, rows, CANDIDATES), column_best.edges(entrants, columns, per_column)]


class _Leaders:
    """For each member of one side, their best partner in each tile."""

    def __init__(self, tile_count: int, members: int) -> None:
        self.partner = np.empty((tile_count, members), np.int32)
        self.chance = np.empty((tile_count, members), np.float32)
        self.gain = np.empty((tile_count, members), np.float32)

    def enter(self, where: tuple[int, slice], partner: Indices, chance: Floats, gain: Floats) -> None:
        self.partner[where], self.chance[where], self.gain[where] = partner, chance, gain

    def edges(self, entrants: Entrants, members: Indices, each: int) -> np.ndarray:
        best = np.argsort(-self.gain, axis=0)[:each]
        chance = np.take_along_axis(self.chance, best, axis=0)
        allowed = chance > FORBIDDEN / 2
        edges = np.empty(allowed.sum(), Edge)
        edges["one"] = np.broadcast_to(members, best.shape)[allowed]
        edges["other"] = np.take_along_axis(self.partner, best, axis=0)[allowed]
        edges["worth"] = chance[allowed] + entrants.priority[edges["one"]] + entrants.priority[edges["other"]]
        return edges
