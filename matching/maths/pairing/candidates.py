"""Each member's few best partners at the going prices, found without holding the whole matrix.

Without prices, the few faces that everybody likes would fill everybody's list.
"""

from math import ceil

import numpy as np

from matching.maths.pairing.entrants import Entrants, Floats, Indices, Market
from matching.maths.pairing.objective import BELOW_FLOOR, NO_EDGES, Edge, Wants, hazards
from matching.maths.pairing.prices import Prices
from matching.maths.pairing.scoring import Tile, tiles

CANDIDATES, MORE_PER_PLACE = 16, 1
TILE = 384
SORT_FROM = 64 * TILE
JITTER = np.float32(0.002)  # members with the same taste would otherwise all list the same few
FORBIDDEN = np.float32(-1000)


def find_candidates(entrants: Entrants, prices: Prices, rng: np.random.Generator) -> np.ndarray:
    """`Edge`s, each pair once. Whoever may meet anybody is in at least one."""
    markets = (_in_order_of_age(entrants, market) for market in entrants.markets())
    lists = [each for market in markets for each in _scan(entrants, market, prices, rng)]
    edges = np.concatenate([NO_EDGES, *(best[gain > FORBIDDEN / 2] for best, gain in lists)])
    low, high = np.minimum(edges["one"], edges["other"]), np.maximum(edges["one"], edges["other"])
    return edges[np.unique(low.astype(np.int64) * len(entrants) + high, return_index=True)[1]]


def _in_order_of_age(entrants: Entrants, market: Market) -> Market:
    """So that whole tiles can be passed over. A smaller market needs all of its tiles to fill the lists."""
    if min(map(len, market)) < SORT_FROM:
        return market
    keys = np.stack([entrants.oldest, entrants.youngest, entrants.age])
    return Market(*(side[np.lexsort(keys[:, side])] for side in market))


def price_against(
    entrants: Entrants, wants: Wants, sample: Indices, known: Prices, rng: np.random.Generator
) -> Prices:
    """Price each member as a newcomer to a sample whose prices are known: by the last place they'd fill."""
    prices = Prices(np.zeros(len(entrants), np.float32), wants.chat.copy())
    prices.place[sample], prices.chat[sample] = known
    is_sampled, kept = np.isin(np.arange(len(entrants)), sample), int(wants.room.max()) + 1
    edges: np.ndarray = np.zeros((kept, len(entrants)), Edge)
    gains = np.full(edges.shape, FORBIDDEN)
    for market in entrants.markets():
        for rows, columns in [market] if market.rows[0] == market.columns[0] else [market, market[::-1]]:
            if is_sampled[columns].any():
                (found, gain), _ = _scan(entrants, Market(rows, columns[is_sampled[columns]]), prices, rng)
                gain += prices.place[rows]
                edges[:, rows], gains[:, rows] = _best(
                    np.r_[edges[:, rows], found], np.r_[gains[:, rows], gain], kept
                )

    everyone = np.arange(len(entrants))
    would_take = (np.arange(kept)[:, None] < wants.room) & (gains > FORBIDDEN / 2)
    hazard = (hazards(entrants, everyone, edges["chance"]) * would_take).sum(axis=0)
    chat = (wants.chat * np.exp(-hazard * (1 - 1 / wants.room))).astype(np.float32)
    gains = -np.sort(edges["chance"] * (prices.chat - chat) - gains, axis=0)
    between = (gains[:-1] + gains[1:]) / 2  # the prices at which they would take 1, 2, … of the sample
    return Prices(np.maximum(between[wants.room - 1, everyone], between[0].clip(-wants.first_match, 0)), chat)


def _scan(
    entrants: Entrants, market: Market, prices: Prices, rng: np.random.Generator
) -> list[tuple[np.ndarray, Floats]]:
    """For the rows and for the columns, the best edges and their gains: (candidates, members).

    It keeps the best of each row and of each column in every tile, then the best few of those. That is
    almost each member's top few, and an argmax costs a fiftieth of a partial sort.
    """
    rows, columns = market
    per_row, per_column = (CANDIDATES + MORE_PER_PLACE * int(entrants.room[side].max()) for side in market)
    height, width = min(TILE, ceil(len(rows) / per_column)), min(TILE, ceil(len(columns) / per_row))
    row_best, column_best = _Leaders(rows, per_row), _Leaders(columns, per_column)
    jitter = rng.random((height, width), np.float32) * JITTER
    for tile in tiles(entrants, market, height, width):
        down, along = rows[tile.down], columns[tile.along]
        gain = prices.chat[down, None] + prices.chat[along]
        gain *= tile.chance
        gain -= prices.place[down, None]
        gain -= prices.place[along]
        gain += jitter[: len(down), : len(along)]
        gain -= tile.below_floor * BELOW_FLOOR  # several times faster than a masked write
        gain += ~tile.allowed * FORBIDDEN

        winners = gain.argmax(axis=1)
        row_best.enter(tile.down, along[winners], tile, gain, (np.arange(len(down)), winners))

        # argmax down the columns is slow, so look for each column's maximum instead.
        hit_rows, hit_columns = np.divmod(np.flatnonzero(gain == gain.max(axis=0)), len(along))
        winners = np.zeros(len(along), np.intp)
        winners[hit_columns] = hit_rows
        column_best.enter(tile.along, down[winners], tile, gain, (winners, np.arange(len(along))))
    return [(best.edges, best.gains) for best in (row_best, column_best)]


class _Leaders:
    """For each member of one side, the best of their winners in the tiles so far."""

    def __init__(self, members: Indices, each: int) -> None:
        self.edges = np.zeros((each, len(members)), Edge)
        self.edges["one"] = members
        self.gains = np.full(self.edges.shape, FORBIDDEN)

    def enter(
        self, who: slice, partners: Indices, tile: Tile, gain: Floats, cells: tuple[Indices, Indices]
    ) -> None:
        gains, edges, offered = self.gains[:, who], self.edges[:, who], gain[cells]
        better = np.flatnonzero(offered > gains.min(axis=0))
        worst, cells = (gains[:, better].argmin(axis=0), better), (cells[0][better], cells[1][better])
        gains[worst], edges["other"][worst] = offered[better], partners[better]
        edges["chance"][worst], edges["below_floor"][worst] = tile.chance[cells], tile.below_floor[cells]


def _best(edges: np.ndarray, gains: Floats, each: int) -> tuple[np.ndarray, Floats]:
    order = np.argsort(-gains, axis=0)[:each]
    return np.take_along_axis(edges, order, axis=0), np.take_along_axis(gains, order, axis=0)
