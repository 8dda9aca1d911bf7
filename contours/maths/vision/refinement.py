"""Moves the mesh's points onto the edges that the photo shows.

A constrained local model: small classifiers judge where along each probe its edge lies, and a Gaussian
prior says how true outlines differ from the mesh's. The prior's mean is the mesh's steady offset, which
is all that a part gets when its edges cannot be seen.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout
from contours.maths.vision import probes
from contours.maths.vision.pose import pose_of

SHIPPED = Path(__file__).with_name("refinement.npz")

TRUST = 0.65  # neighbouring probes err together, so each counts for less than it claims
HIDDEN = 0.2  # the odds that one probe's edge is out of sight
# A stretch of outline is ignored if the mean log odds of its edges are below the first, and fully
# believed above the second. Fringes, beards and heavy frames score low.
BELIEF = (0.0, 0.7)


@dataclass(frozen=True)
class Refinement:
    """Aggregate coefficients, fitted by `harness/refinement_fitting.py`. Lengths are in eye distances."""

    frontal: NDArray  # (POINTS, 3): the mean mesh of people who face the camera
    offset: NDArray  # (POINTS,) complex: the mean step from the mesh to the true outline
    modes: NDArray  # (POINTS, modes) complex: how that step varies, at one standard deviation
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
        modes = eye_line(z) * self.modes.astype(complex)
        along_probes = (modes[probes.POINT] * probes.directions(z).conj()[:, None]).real.copy()
        odds = self._odds(probes.windows(grey, z))
        trust = TRUST * _visibility(along_probes, odds)
        # The edge of a turned face is its cheek, not its jaw.
        trust[layout.FACE.stop > probes.POINT] *= pose_of(points, self.frontal).both_sides_seen
        z = z + modes @ _most_likely(along_probes, (odds + HIDDEN) ** trust[:, None])
        return np.column_stack([z.real, z.imag, points[:, 2]])

    def _odds(self, windows: NDArray) -> NDArray:
        """How much likelier each window is on its probe's edge than anywhere."""
        edge = probes.EDGE
        units = np.maximum(windows @ self._weights_by_probe + self.hidden_bias[edge, None], 0)
        log_odds = (units @ self.output_weights[edge, :, None])[..., 0] + self.output_bias[edge, None]
        return np.exp(np.minimum(log_odds, 8))

    @cached_property
    def _weights_by_probe(self) -> NDArray:
        return self.hidden_weights[probes.EDGE]


@cache
def shipped() -> Refinement:
    with np.load(SHIPPED) as arrays:
        return Refinement(**arrays)


def eye_line(z: NDArray) -> complex:
    """From the centre of the right eye to that of the left, for points as complex numbers."""
    return complex(z[layout.LEFT_EYE].mean() - z[layout.RIGHT_EYE].mean())


def _visibility(along_probes: NDArray, odds: NDArray) -> NDArray:
    """From 0 to 1 for each probe: whether its stretch of outline shows edges where the prior allows them."""
    prior = np.exp(-0.5 * probes.OFFSETS**2 / (along_probes**2).sum(axis=1, keepdims=True))
    support = np.log((prior * odds).sum(axis=1) / prior.sum(axis=1) + HIDDEN)
    mean = np.bincount(probes.STRETCH, support) / np.bincount(probes.STRETCH)
    return np.interp(mean, BELIEF, (0, 1))[probes.STRETCH]


def _most_likely(along_probes: NDArray, likelihood: NDArray) -> NDArray:
    """The posterior mean of the modes' weights, by expectation propagation (Minka, 2001).

    Each probe's likelihood may have several peaks. It is stood in for by a Gaussian, as a precision and a
    pull (precision times mean), chosen in the light of what the other probes say.
    """
    precision, pull = np.zeros((2, len(along_probes)))
    covariance = identity = np.eye(along_probes.shape[1])
    offsets = probes.OFFSETS.astype(float)
    for _ in range(4):
        spread = along_probes @ covariance
        variance = np.einsum("pm,pm->p", spread, along_probes)
        others_precision = 1 / variance - precision
        others_pull = spread @ (pull @ along_probes) / variance - pull
        log_prior = np.outer(others_pull, offsets) - np.outer(others_precision / 2, offsets**2)
        belief = likelihood * np.exp(np.maximum(log_prior - log_prior.max(axis=1, keepdims=True), -50))
        belief /= belief.sum(axis=1, keepdims=True)
        mean = belief @ offsets
        # A twelfth is the variance that whole-pixel offsets cannot show.
        own = np.maximum(1 / (belief @ offsets**2 - mean**2 + 1 / 12) - others_precision, 0)
        # All probes update at once, so each goes only part of the way.
        precision += 0.7 * (own - precision)
        pull += 0.7 * (mean * (others_precision + own) - others_pull - pull)
        covariance = np.linalg.inv(identity + (along_probes.T * precision) @ along_probes)
    return covariance @ (pull @ along_probes)
