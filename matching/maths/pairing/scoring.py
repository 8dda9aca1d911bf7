"""Every pair's chance of a lasting chat, a tile at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from matching.maths.pairing.entrants import CAUTIOUS, Entrants, Floats, Indices, Market, Mask
from matching.maths.pairing.objective import NO_EDGES, Edge

ROUNDING = np.float32(1e-5)  # a face exactly at the floor is above it


class Tile(NamedTuple):
    down: slice  # of the market's rows
    along: slice  # of its columns
    chance: Floats
    below_floor: Mask
    allowed: Mask


class Party(NamedTuple):
    """Some members of one side of a market, gathered once for all the tiles that they are in."""

    members: Indices
    faces: Floats
    veiling: Floats  # the shown face less the exact one
    distastes: Floats  # times a face, the log-odds against a yes
    ceilings: Floats  # the floors, in those terms
    interests: Floats
    presence: Floats


def _parties(entrants: Entrants, members: Indices, sought: int, size: int) -> Iterator[Party]:
    for start in range(0, len(members), size):
        some = members[start : start + size]
        slope, offset = entrants.slope[some], entrants.offset[some]
        yield Party(
            some,
            np.column_stack([entrants.faces[some], np.ones_like(offset)]),
            np.column_stack([entrants.shown[some] - entrants.faces[some], np.zeros_like(offset)]),
            -np.column_stack([slope[:, None] * entrants.tastes[some], offset]),
            ROUNDING - (slope * entrants.floors[some, sought] + offset),
            entrants.interests[some],
            entrants.presence[some],
        )


def _score(rows: Party, columns: Party) -> tuple[Floats, Mask]:
    """`Entrants.chat_chance`, in place throughout: this runs for billions of pairs."""
    forth, back = rows.distastes @ columns.faces.T, rows.faces @ columns.distastes.T
    below_floor = forth > rows.ceilings[:, None]
    below_floor |= back > columns.ceilings
    for odds, step in [
        (forth, rows.distastes @ columns.veiling.T),
        (back, rows.veiling @ columns.distastes.T),
    ]:
        undersold = step * (1 - CAUTIOUS.pleasant)
        step *= 1 - CAUTIOUS.let_down
        odds += np.maximum(step, undersold, out=step)
    if rows.interests.size:
        shared = rows.interests @ columns.interests.T
        forth -= shared
        back -= shared
    with np.errstate(over="ignore"):  # an overflow is rightly a chance of zero
        for odds in (forth, back):
            np.exp(odds, out=odds)
            odds += 1
        forth *= back
    chance = np.divide(columns.presence, forth, out=forth)
    chance *= rows.presence[:, None]
    return chance, below_floor


def tiles(entrants: Entrants, market: Market, height: int, width: int) -> Iterator[Tile]:
    """Those in which no ages fit are passed over."""
    row_gender, column_gender = entrants.gender[market.rows[0]], entrants.gender[market.columns[0]]
    across = list(_parties(entrants, market.columns, row_gender, width))
    for down, rows in enumerate(_parties(entrants, market.rows, column_gender, height)):
        bars = entrants.bars[rows.members][:, market.columns].tocsc()
        barred_columns = np.arange(len(market.columns)).repeat(np.diff(bars.indptr))
        for along, columns in enumerate(across):
            top, left = down * height, along * width
            bottom, right = top + len(rows.members), left + len(columns.members)
            allowed = entrants.ages_fit(rows.members[:, None], columns.members)
            if not allowed.any():
                continue
            allowed &= entrants.have_common_ground(rows.members[:, None], columns.members)
            here = slice(bars.indptr[left], bars.indptr[right])
            allowed[bars.indices[here], barred_columns[here] - left] = False
            yield Tile(slice(top, bottom), slice(left, right), *_score(rows, columns), allowed)


def all_edges(entrants: Entrants) -> np.ndarray:
    """Every pair that keeps the rules, once. For few members only."""
    found = [NO_EDGES]
    for market in entrants.markets():
        for tile in tiles(entrants, market, 512, 512):
            one, other = np.meshgrid(market.rows[tile.down], market.columns[tile.along], indexing="ij")
            kept = tile.allowed & ((one < other) | (entrants.gender[one] != entrants.gender[other]))
            columns = [each[kept] for each in (one, other, tile.chance, tile.below_floor)]
            found.append(np.rec.fromarrays(columns, Edge))
    return np.concatenate(found)
