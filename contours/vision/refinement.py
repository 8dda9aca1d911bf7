"""Moves the mesh's points onto the edges that the photo shows.

A constrained local model (Cristinacce and Cootes, 2006). Small classifiers judge where along each probe
its edge lies, and a Gaussian prior says how true outlines differ from the mesh's. The prior's mean is
the mesh's steady offset, which is all that a part gets when its edges cannot be seen.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from contours.geometry import layout
from contours.vision import probes

SHIPPED = Path(__file__).with_name("refinement.npz")

TRUST = 0.8  # neighbouring probes err together, so each counts for less than it claims
HIDDEN = 0.15  # the odds that a probe's edge is out of sight
# A part moves only if its probes agree on edges: not at all at the first mean log odds, fully at the second.
AGREEMENT = (-1.0, 0.0)


@dataclass(frozen=True)
class Refinement:
    """Aggregate coefficients, fitted by `scripts/fit_refinement.py`. Lengths are in eye distances."""

    frontal: NDArray  # (POINTS, 3): the mean contour of people who face the camera
    offset: NDArray  # (POINTS,) complex: the mean step from the mesh to the true outline
    modes: NDArray  # (POINTS, modes) complex: how that step varies, at one standard deviation
    part: NDArray  # (POINTS,): each mode moves the points of one part, or of one pair of parts
    hidden_weights: NDArray  # (edges, features, units)
    hidden_bias: NDArray  # (edges, units)
    output_weights: NDArray  # (edges, units)
    output_bias: NDArray  # (edges,)

    def start(self, points: NDArray) -> NDArray[np.complex128]:
        """The mesh's points without their steady offsets."""
        z = points[:, 0] + 1j * points[:, 1]
        return z + eye_line(z) * self.offset

    def refine(self, grey: NDArray[np.uint8], points: NDArray) -> NDArray:
        """The points (POINTS, 3) of a portrait, moved in its plane."""
        z = self.start(points)
        modes = eye_line(z) * self.modes
        along_probes = (modes[probes.POINT] * probes.directions(z).conj()[:, None]).real
        log_odds = self._log_odds(probes.windows(grey, z))
        z = z + modes @ _most_likely(along_probes, log_odds, self.part[probes.POINT])
        return np.column_stack([z.real, z.imag, points[:, 2]])

    def _log_odds(self, windows: NDArray) -> NDArray:
        edge = probes.EDGE
        units = np.maximum(windows @ self.hidden_weights[edge] + self.hidden_bias[edge, None], 0)
        return (units @ self.output_weights[edge, :, None])[..., 0] + self.output_bias[edge, None]


@cache
def shipped() -> Refinement:
    with np.load(SHIPPED) as arrays:
        return Refinement(**arrays)


def eye_line(z: NDArray) -> complex:
    return complex(z[layout.LEFT_EYE].mean() - z[layout.RIGHT_EYE].mean())


def _most_likely(along_probes: NDArray, log_odds: NDArray, part: NDArray) -> NDArray:
    """The posterior mean of the modes' weights, by expectation propagation (Minka, 2001)."""
    likelihood = (np.exp(np.minimum(log_odds, 8)) + HIDDEN) ** TRUST
    precision, pull = np.zeros((2, len(along_probes)))
    identity = np.eye(along_probes.shape[1])
    for _ in range(5):
        gain = np.linalg.solve(identity + (along_probes.T * precision) @ along_probes, along_probes.T)
        variance = np.einsum("pm,mp->p", along_probes, gain)
        # What all the other probes say about this one's edge...
        others_precision = 1 / variance - precision
        others_pull = along_probes @ (gain @ pull) / variance - pull
        # ...and how this one's own evidence changes that.
        offsets = probes.OFFSETS
        prior = -0.5 * others_precision[:, None] * (offsets - (others_pull / others_precision)[:, None]) ** 2
        belief = likelihood * np.exp(prior - prior.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
        mean = belief @ offsets
        own = np.maximum(1 / (belief @ offsets**2 - mean**2 + 0.1) - others_precision, 0)
        precision += 0.6 * (own - precision)
        pull += 0.6 * (mean * (others_precision + own) - others_pull - pull)
    return np.linalg.solve(identity + (along_probes.T * precision) @ along_probes, along_probes.T @ pull)
