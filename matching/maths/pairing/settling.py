"""From candidate edges to whole pairs."""

import numpy as np
from scipy.special import logit

from matching.maths.pairing.entrants import Entrants, Indices
from matching.maths.pairing.objective import Wants, pairs_in
from matching.maths.pairing.prices import COOLING, RECOOLING, Prices, balance

# An edge is settled once the relaxed pairing takes this much of it. The last stage takes whatever fits.
SURE_ENOUGH = logit([0.95, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0])


def settle(
    entrants: Entrants, settled: np.ndarray, edges: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """`settled`, with as many of `edges` as there is room for."""
    settled = _take_the_surest(entrants, settled, edges, rng)
    return _without_needless(entrants, _make_room(entrants, settled, edges))


def _take_the_surest(
    entrants: Entrants, settled: np.ndarray, edges: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Add the edges that the relaxed pairing is surest of, and balance what is left again."""
    edges["chance"] *= rng.uniform(0.999, 1, len(edges))  # equal pairs would be taken in equal parts for ever
    wants = Wants.after(entrants, settled)
    prices: Prices | None = None
    for sure_enough in SURE_ENOUGH:
        prices, leaning = balance(entrants, wants, edges, RECOOLING if prices else COOLING, prices)
        sure = np.flatnonzero(leaning >= sure_enough)
        taken = _take_in_turn(wants, edges, sure[np.argsort(-leaning[sure])])
        settled, edges = np.concatenate([settled, edges[taken]]), np.delete(edges, taken)
        wants = Wants.after(entrants, settled)
        if not len(edges := edges[wants.admit(edges)]):
            break
    return settled


def _take_in_turn(wants: Wants, edges: np.ndarray, order: Indices) -> list[int]:
    room, has_nobody, taken = wants.room.tolist(), (wants.first_match > 0).tolist(), []
    for edge, (one, other, _, below_floor) in zip(order.tolist(), edges[order].tolist(), strict=True):
        if room[one] and room[other] and (not below_floor or has_nobody[one] or has_nobody[other]):
            taken.append(edge)
            for member in (one, other):
                room[member] -= 1
                has_nobody[member] = False
    return taken


def _make_room(entrants: Entrants, settled: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """A member left with nobody takes over a partner's weakest match, if its loser has another."""
    pairs = pairs_in(settled)
    matches = entrants.count_matches(pairs)
    spare = np.full(len(entrants), -1)
    strongest_first = np.argsort(-settled["chance"])
    can_go = matches[pairs[strongest_first, ::-1]] > 1
    spare[pairs[strongest_first][can_go]] = strongest_first[can_go.nonzero()[0]]  # the last write stays

    ends = pairs_in(edges)
    offers, side = np.nonzero((matches[ends] == 0) & (spare[ends[:, ::-1]] >= 0))
    newcomers, hosts = ends[offers, side], ends[offers, 1 - side]
    loss = settled["chance"][spare[hosts]] - edges["chance"][offers]
    settled, changed = settled.copy(), set()
    for offer in np.lexsort([loss, edges["below_floor"][offers]]):
        newcomer, host = newcomers[offer], hosts[offer]
        loser = pairs[spare[host]].sum() - host
        if not matches[newcomer] and matches[loser] > 1 and spare[host] not in changed:
            matches[[newcomer, loser]] += 1, -1
            settled[spare[host]] = edges[offers[offer]]
            changed.add(spare[host])
    return settled


def _without_needless(entrants: Entrants, settled: np.ndarray) -> np.ndarray:
    """Drop each pair below the floor whose members have both found somebody else since."""
    pairs = pairs_in(settled)
    matches, needless = entrants.count_matches(pairs), []
    for edge in np.flatnonzero(settled["below_floor"]):
        if matches[pairs[edge]].min() > 1:
            matches[pairs[edge]] -= 1
            needless.append(edge)
    return np.delete(settled, needless)
