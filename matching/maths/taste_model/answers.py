"""Calibrates the chance of a yes on the answers that members really gave."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from matching.maths.taste_model.posterior import PROBIT_TO_LOGIT, YES

# Prior standard deviations, in log-odds. Members of the field study said yes to 9 matches in 10.
SITE_LENIENCY, OWN_LENIENCY, SHARPNESS, SHARED_WEIGHT = 1.5, 0.7, 0.3, 0.3
LEAST_SHARPNESS = 0.1  # a better rating never makes a yes less likely
EVIDENCE = 2  # standard errors above zero, before what two members share counts at all


class Calibration(NamedTuple):
    sharpness: float
    leniency: float
    own_leniency: NDArray  # what each member adds to the site's
    shared_weight: float  # the log-odds that each thing in common adds


def fit_answers(
    members: NDArray,
    ratings: NDArray,
    spreads: NDArray,
    yeses: NDArray,
    count: int,
    shared: NDArray | None = None,
) -> Calibration:
    """A logistic regression with a random intercept for each of `count` members.

    The arrays have an entry for each answer: who gave it, their predicted rating with its spread, whether
    it was yes, and how many things the two had in common.
    """
    x = np.column_stack([PROBIT_TO_LOGIT * (ratings - YES) / spreads, np.ones(len(ratings))])
    if shared is not None and shared.any():
        # Centred, so that its weight and the leniency can be found apart.
        centred = shared - shared.mean()
        (sharpness, leniency, weight), own, chances = _fit(
            np.column_stack([x, centred]), members, yeses, count
        )
        error = ((chances * (1 - chances)) @ centred**2 + SHARED_WEIGHT**-2) ** -0.5
        if weight > EVIDENCE * error:
            return Calibration(sharpness, leniency - weight * float(shared.mean()), own, weight)
    (sharpness, leniency), own, _ = _fit(x, members, yeses, count)
    return Calibration(sharpness, leniency, own, 0.0)


def _fit(x: NDArray, members: NDArray, yeses: NDArray, count: int) -> tuple[list[float], NDArray, NDArray]:
    """The weight of each column, each member's intercept, and each answer's chance of being yes."""
    start = np.eye(x.shape[1])[0]
    firmness = np.array([SHARPNESS, SITE_LENIENCY, SHARED_WEIGHT])[: x.shape[1]] ** -2
    site, own = start.copy(), np.zeros(count)
    # 1/4 bounds the curvature of the likelihood, so no step can overshoot (Böhning and Lindsay 1988).
    own_curvature = np.bincount(members, minlength=count) / 4 + OWN_LENIENCY**-2
    site_curvature = x.T @ x / 4 + np.diag(firmness)

    def chances() -> NDArray:
        return 0.5 + 0.5 * np.tanh((x @ site + own[members]) / 2)

    for _ in range(60):
        site += np.linalg.solve(site_curvature, (yeses - chances()) @ x - firmness * (site - start))
        site[0] = max(site[0], LEAST_SHARPNESS)
        own += (np.bincount(members, yeses - chances(), count) - own / OWN_LENIENCY**2) / own_curvature
    return site.tolist(), own, chances()
