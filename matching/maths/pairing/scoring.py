"""What each pair is worth: its chance of two yeses, plus the priority of both members."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from matching.maths.pairing.entrants import Entrants, Floats, Indices, Market

FORBIDDEN = np.float32(-1000)  # a pair that breaks a rule scores about this; any other, zero or more
ROUNDING = np.float32(1e-5)  # a face exactly at the floor is allowed


class Party(NamedTuple):
    """Some members of one side of a market, gathered once for all the tiles that they are in."""

    members: Indices
    faces: Floats
    against: Floats  # times a face, the log-odds against a yes
    ceilings: Floats  # the floors, in those terms
    presence: Floats
    age: np.ndarray
    youngest: np.ndarray
    oldest: np.ndarray


def _parties(entrants: Entrants, members: Indices, sought: int, size: int) -> Iterator[Party]:
    for start in range(0, len(members), size):
        some = members[start : start + size]
        slope, offset = entrants.slope[some], entrants.offset[some]
        yield Party(
            some,
            np.column_stack([entrants.faces[some], np.ones_like(offset)]),
            -np.column_stack([slope[:, None] * entrants.tastes[some], offset]),
            ROUNDING - (slope * entrants.floors[some, sought] + offset),
            entrants.presence[some],
            entrants.age[some],
            entrants.youngest[some],
            entrants.oldest[some],
        )


def _tile(rows: Party, columns: Party) -> Floats:
    forth = rows.against @ columns.faces.T
    back = rows.faces @ columns.against.T
    broken = forth > rows.ceilings[:, None]
    broken |= back > columns.ceilings
    if columns.age.min() < rows.youngest.max() or columns.age.max() > rows.oldest.min():
        broken |= columns.age < rows.youngest[:, None]
        broken |= columns.age > rows.oldest[:, None]
    if rows.age.min() < columns.youngest.max() or rows.age.max() > columns.oldest.min():
        broken |= rows.age[:, None] < columns.youngest
        broken |= rows.age[:, None] > columns.oldest

    # In place throughout: this runs for billions of pairs. An overflow is rightly a chance of zero.
    with np.errstate(over="ignore"):
        for odds in (forth, back):
            np.exp(odds, out=odds)
            odds += 1
        forth *= back
    chance = np.divide(columns.presence, forth, out=forth)
    chance *= rows.presence[:, None]
    chance += np.multiply(broken, FORBIDDEN, out=back)  # several times faster than a masked write
    return chance


def tiles(
    entrants: Entrants, market: Market, height: int, width: int
) -> Iterator[tuple[slice, slice, Floats]]:
    """The market's chances of two yeses, a tile at a time, each with the rows and columns that it covers."""
    row_gender, column_gender = entrants.gender[market.rows[0]], entrants.gender[market.columns[0]]
    across = list(_parties(entrants, market.columns, row_gender, width))
    for down, rows in enumerate(_parties(entrants, market.rows, column_gender, height)):
        bars = entrants.bars[rows.members][:, market.columns].tocsc()
        barred_columns = np.arange(len(market.columns)).repeat(np.diff(bars.indptr))
        for along, columns in enumerate(across):
            tile = _tile(rows, columns)
            top, left = down * height, along * width
            bottom, right = top + tile.shape[0], left + tile.shape[1]
            here = slice(bars.indptr[left], bars.indptr[right])
            tile[bars.indices[here], barred_columns[here] - left] = FORBIDDEN
            yield slice(top, bottom), slice(left, right), tile


def worth_matrix(entrants: Entrants) -> Floats:
    """The worth of every pair, negative where it breaks a rule. For few members only."""
    worth = np.full((len(entrants), len(entrants)), FORBIDDEN)
    for market in entrants.markets():
        for down, along, tile in tiles(entrants, market, 512, 512):
            worth[np.ix_(market.rows[down], market.columns[along])] = tile
            worth[np.ix_(market.columns[along], market.rows[down])] = tile.T
    return worth + entrants.priority + entrants.priority[:, None]
