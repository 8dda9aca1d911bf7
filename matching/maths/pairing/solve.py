"""The steps of a pairing, put together."""

import numpy as np
import rustworkx

from matching.maths.pairing.auction import match_sparse
from matching.maths.pairing.candidates import find_candidates
from matching.maths.pairing.entrants import Entrants, Floats, Indices
from matching.maths.pairing.prices import estimate_prices
from matching.maths.pairing.scoring import worth_matrix

EXACT_UP_TO = 400


def pair(entrants: Entrants, rng: np.random.Generator) -> Indices:
    """Disjoint pairs, (pairs, 2), that break no rule and have nearly the greatest total worth."""
    if len(entrants) <= EXACT_UP_TO:
        return pair_exactly(entrants)
    order = rng.permutation(len(entrants))
    entrants = entrants.only(order)
    prices = estimate_prices(entrants)
    return order[pair_candidates(entrants, prices, find_candidates(entrants, prices, rng), rng)]


def pair_candidates(
    entrants: Entrants, prices: Floats, edges: np.ndarray, rng: np.random.Generator
) -> Indices:
    """Pair along the candidate edges, then give those left over a pairing of their own."""
    pairs = match_sparse(edges, prices) if len(edges) else np.empty((0, 2), np.intp)
    if not len(pairs):
        return pairs
    left = np.setdiff1d(np.r_[edges["one"], edges["other"]], pairs)
    return np.concatenate([pairs, left[pair(entrants.only(left), rng)]])


def pair_exactly(entrants: Entrants) -> Indices:
    """The optimum, by Edmonds' blossom algorithm. Its time grows with the cube of the members."""
    worth = worth_matrix(entrants)
    one, other = np.nonzero(np.triu(worth >= 0))
    whole = (worth[one, other] / (worth.max(initial=0) or 1) * 1e7).astype(int) + 1
    graph: rustworkx.PyGraph = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(entrants)))
    graph.add_edges_from(list(zip(one.tolist(), other.tolist(), whole.tolist(), strict=True)))
    return np.array(sorted(rustworkx.max_weight_matching(graph, weight_fn=int)), np.intp).reshape(-1, 2)
