"""What it costs others to take a member: an estimate of the matching problem's dual solution.

Without prices, the few faces that everybody likes fill everybody's list of candidates.
"""

import numpy as np

from matching.maths.pairing.entrants import Entrants, Floats, Market
from matching.maths.pairing.scoring import tiles, worth_matrix

SHARPNESS = 70  # the log-weight of the sample's best pair; float32 holds up to 88
STEPS = 60
SAMPLE_SHARE, SMALLEST_SAMPLE, LARGEST_SAMPLE = 0.1, 1000, 4000


def estimate_prices(entrants: Entrants) -> Floats:
    """Solve a soft matching among a sample, then price every member against that sample."""
    size = np.clip(SAMPLE_SHARE * len(entrants), SMALLEST_SAMPLE, LARGEST_SAMPLE)
    by_kind = np.lexsort([entrants.gender, *entrants.seeks.T])
    sample = by_kind[:: max(1, round(len(entrants) / size))]  # each kind in its true proportion
    worth = worth_matrix(entrants.only(sample))
    softness = np.float32((worth.max(initial=0) or 1) / SHARPNESS)

    def soften(values: Floats) -> Floats:
        return np.exp(np.clip(values / softness, -40, SHARPNESS + 10))

    # Sinkhorn's scaling (Cuturi 2013), in its symmetric form. The 1 is the choice to stay single.
    kernel = soften(worth).astype(np.float64)
    scale = np.ones(len(sample))
    for _ in range(STEPS):
        scale = np.sqrt(scale / (kernel @ scale + 1))
    supply = np.zeros(len(entrants))
    supply[sample] = scale * soften(entrants.priority[sample])

    demand = np.zeros(len(entrants))
    for rows, columns in entrants.markets():
        same_gender = rows[0] == columns[0]
        for priced, others in [(rows, columns)] if same_gender else [(rows, columns), (columns, rows)]:
            sampled = others[supply[others] > 0]
            if len(sampled):
                for down, along, tile in tiles(entrants, Market(priced, sampled), 512, 512):
                    demand[priced[down]] += soften(tile) @ supply[sampled[along]]
    return (softness * np.log1p(demand * soften(entrants.priority))).astype(np.float32)
