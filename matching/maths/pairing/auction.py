"""A near-optimal matching on a sparse general graph.

Everyone bids for a partner and is bid for, in an auction (Bertsekas 1988). That solves the matching's
linear relaxation, and leaves chains and rings of members, which are then cut into pairs.
"""

import numpy as np
from scipy import sparse

from matching.maths.pairing.entrants import Floats, Indices

INCREMENTS = (0.015, 0.003)  # the least raise in each of two auctions, as a share of the mean edge
STRAGGLERS = 0.002  # the last few bidders would take most of the time; they get a second pass instead


def match_sparse(edges: np.ndarray, prices: Floats) -> Indices:
    """Disjoint pairs from among `edges`, starting from an estimate of each member's price."""
    graph = _graph(edges, len(prices))
    unit = edges["worth"].mean() or 1
    graph.data /= unit
    graph.data[graph.data > 0] += 2 * INCREMENTS[-1]  # so that even the poorest pair beats staying single
    prices = (prices / unit).astype(np.float32)
    for increment in INCREMENTS:
        choice = _auction(graph, prices, increment)
    chosen = np.flatnonzero(choice >= 0)
    worth = np.zeros(len(choice))
    worth[chosen] = graph[chosen, choice[chosen]]
    return _cut(choice.tolist(), worth)


def _graph(edges: np.ndarray, size: int) -> sparse.csr_array:
    """Both directions of each edge, once, and a loop worth nothing for staying single."""
    low, high = np.minimum(edges["one"], edges["other"]), np.maximum(edges["one"], edges["other"])
    _, first = np.unique(low.astype(np.int64) * size + high, return_index=True)
    low, high, worth, everyone = low[first], high[first], edges["worth"][first], np.arange(size)
    return sparse.csr_array(
        (
            np.r_[worth, worth, np.zeros(size, np.float32)],
            (np.r_[low, high, everyone], np.r_[high, low, everyone]),
        ),
        shape=(size, size),
    )


def _auction(graph: sparse.csr_array, prices: Floats, increment: float) -> Indices:
    """Whom each member wins, or -1. Raises `prices` in place."""
    size = len(prices)
    degree = np.diff(graph.indptr)
    holder = np.full(size, -1)
    bidders = np.flatnonzero(degree > 1)
    patience = STRAGGLERS * len(bidders)
    while len(bidders) > patience:
        counts = degree[bidders]
        starts = counts.cumsum() - counts
        entries = (graph.indptr[bidders] - starts).repeat(counts)
        entries += np.arange(len(entries))
        offered = graph.indices[entries]
        gain = graph.data[entries] - prices[offered]

        best = np.maximum.reduceat(gain, starts)
        ties = np.flatnonzero(gain == best.repeat(counts))
        picked = ties[ties.searchsorted(starts)]
        gain[picked] = -np.inf
        margin = best - np.maximum.reduceat(gain, starts)

        # Of several writes to one place the last stays, so the highest bid wins.
        rising = margin.argsort()
        bidders, wanted, margin = bidders[rising], offered[picked[rising]], margin[rising]
        former = holder[wanted]
        holder[wanted] = bidders
        won = holder[wanted] == bidders
        prices[wanted[won]] += margin[won] + increment
        bidders = np.where(won, former, bidders)
        bidders = bidders[bidders >= 0]
    choice = np.full(size, -1)
    held = np.flatnonzero(holder >= 0)
    choice[holder[held]] = held
    return choice


def _cut(choice: list[int], worth: np.ndarray) -> Indices:
    """The best pairs along each chain and ring. `worth[i]` is that of the link from i to `choice[i]`."""
    heads = set(range(len(choice))) - set(choice)
    seen = [False] * len(choice)
    pairs = []
    for start in [*heads, *range(len(choice))]:
        walk, member = [], start
        while member >= 0 and not seen[member]:
            seen[member] = True
            walk.append(member)
            member = choice[member]
        if len(walk) < 2:
            continue
        links = worth[walk].tolist()
        cuts = [_cut_chain(walk, links)]
        if member == start and len(walk) > 2:  # a ring: one of two adjacent links goes unused
            cuts.append(_cut_chain(walk[1:] + walk[:1], links[1:] + links[:1]))
        pairs += max(cuts)[1]
    return np.array(pairs, np.intp).reshape(-1, 2)


def _cut_chain(walk: list[int], links: list[float]) -> tuple[float, list[tuple[int, int]]]:
    best = [0.0, 0.0]  # best[k]: the most that the first k members can be worth
    for link in links[:-1]:
        best.append(max(best[-1], best[-2] + link))
    pairs, k = [], len(walk)
    while k >= 2:
        if best[k] == best[k - 2] + links[k - 2]:
            pairs.append((walk[k - 2], walk[k - 1]))
            k -= 1
        k -= 1
    return best[-1], pairs
