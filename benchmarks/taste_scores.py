"""The statistics that the taste benchmarks share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import stats


def correlation(predicted: NDArray, truth: NDArray) -> float:
    """Pearson's r. A constant prediction, such as a Lasso's that kept no feature, scores 0."""
    return float(np.corrcoef(predicted, truth)[0, 1]) if np.ptp(predicted) > 1e-9 else 0.0


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    return float(np.mean(values)), float(stats.sem(values) * stats.t.ppf(0.975, len(values) - 1))
