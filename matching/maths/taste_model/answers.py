"""Calibrates the chance of a yes on the answers that members really gave."""

import numpy as np
from numpy.typing import NDArray

from matching.maths.taste_model.posterior import PROBIT_TO_LOGIT, YES

# Prior standard deviations, in log-odds. Members of the field study said yes to 9 matches in 10.
SITE_LENIENCY, OWN_LENIENCY, SHARPNESS = 1.5, 0.7, 0.3
LEAST_SHARPNESS = 0.1  # a better rating never makes a yes less likely


def fit_answers(
    members: NDArray, ratings: NDArray, spreads: NDArray, yeses: NDArray, count: int
) -> tuple[float, float, NDArray]:
    """The site's sharpness and leniency, and what each of `count` members adds to that leniency.

    The arrays have an entry for each answer: who gave it, their predicted rating with its spread, and
    whether it was yes. This is a logistic regression with a random intercept.
    """
    x = np.column_stack([PROBIT_TO_LOGIT * (ratings - YES) / spreads, np.ones(len(ratings))])
    start, firmness = np.array([1.0, 0.0]), np.array([SHARPNESS, SITE_LENIENCY]) ** -2
    site, own = start.copy(), np.zeros(count)
    # 1/4 bounds the curvature of the likelihood, so no step can overshoot (Böhning and Lindsay 1988).
    own_curvature = np.bincount(members, minlength=count) / 4 + OWN_LENIENCY**-2
    site_curvature = x.T @ x / 4 + np.diag(firmness)

    def surprise() -> NDArray:
        return yeses - 0.5 - 0.5 * np.tanh((x @ site + own[members]) / 2)

    for _ in range(60):
        site += np.linalg.solve(site_curvature, surprise() @ x - firmness * (site - start))
        site[0] = max(site[0], LEAST_SHARPNESS)
        own += (np.bincount(members, surprise(), count) - own / OWN_LENIENCY**2) / own_curvature
    return float(site[0]), float(site[1]), own
