"""The steps of a pairing, put together."""

from dataclasses import replace

import numpy as np

from matching.maths.pairing.candidates import find_candidates, price_against
from matching.maths.pairing.entrants import Entrants, Indices
from matching.maths.pairing.objective import NO_EDGES, Wants, pairs_in
from matching.maths.pairing.prices import COOLING, balance
from matching.maths.pairing.scoring import all_edges
from matching.maths.pairing.settling import settle

ALL_PAIRS_UP_TO = 500
SAMPLE_SHARE, LARGEST_SAMPLE = 0.1, 4000


def pair(entrants: Entrants, rng: np.random.Generator) -> Indices:
    """Pairs, (pairs, 2), that break no rule and are worth nearly the most that any could be."""
    settled = NO_EDGES
    # Those with room left may have run out of candidates, so they get new ones from among themselves.
    while len(edges := _open_edges(entrants, settled, rng)):
        settled = settle(entrants, settled, edges, rng)
    return pairs_in(settled)


def _open_edges(entrants: Entrants, settled: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    wants = Wants.after(entrants, settled)
    hopeful = rng.permutation(np.flatnonzero(wants.room > 0))  # so that tiles and samples are fair draws
    barred = np.concatenate([entrants.barred, pairs_in(settled)], dtype=np.int32)
    edges = _candidates(replace(entrants, barred=barred).only(hopeful), wants[hopeful], rng)
    edges["one"], edges["other"] = hopeful[edges["one"]], hopeful[edges["other"]]
    return edges[wants.admit(edges)]


def _candidates(entrants: Entrants, wants: Wants, rng: np.random.Generator) -> np.ndarray:
    if len(entrants) <= ALL_PAIRS_UP_TO:
        return all_edges(entrants)
    size = int(np.clip(SAMPLE_SHARE * len(entrants), ALL_PAIRS_UP_TO, LARGEST_SAMPLE))
    by_kind = np.lexsort([wants.room, entrants.gender, *entrants.seeks.T])
    sample = np.sort(by_kind[np.arange(size) * len(entrants) // size])  # each kind in its true proportion
    few = entrants.only(sample)
    edges = _candidates(few, wants[sample], rng)
    known, _ = balance(few, wants[sample], edges[wants[sample].admit(edges)], COOLING)
    return find_candidates(entrants, price_against(entrants, wants, sample, known, rng), rng)
