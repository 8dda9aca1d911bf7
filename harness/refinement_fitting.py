"""Fits the refinement to faces whose points were placed by a data set's authors."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from contours.maths.geometry import layout
from contours.maths.vision import probes
from contours.maths.vision.refinement import Refinement, eye_line
from harness.disguises import disguise
from harness.placed_points import PlacedFace

# The curves that move together, and in how many ways.
PARTS = [
    (("left_brow", "right_brow"), 20),
    (("left_eye", "right_eye", "left_lid", "right_lid"), 12),
    (("nose", "left_nostril", "right_nostril"), 10),
    (("mouth", "inner_lips"), 10),
    (("face",), 10),
]
WIDER = 1.2  # the mesh errs more on everyday photos than in a studio
UNITS, EPOCHS, PENALTY = 24, 8, 0.05
MISSES = 5  # windows off the edge for each one on it


@dataclass(frozen=True)
class Examples:
    """Windows seen on one face, each with its edge and whether it lies on it."""

    windows: NDArray
    edge: NDArray
    on_edge: NDArray


def examples(face: PlacedFace, rng: np.random.Generator, *, disguises: int = 20) -> Examples:
    target = face.target()
    seen, edges, labels = [], [], []
    for _ in range(disguises):
        image, covered = disguise(face.portrait.grey, target, rng)
        # In use a probe starts a little askew, and to one side of the point that it is to find.
        askew = target + rng.normal(0, 0.4, (layout.POINTS, 2)) @ [1, 1j]
        windows = probes.windows(image, askew)
        at = np.clip(target[probes.POINT].view(float).astype(int), 0, len(image) - 1)
        visible = covered[at[1::2], at[::2]] < 0.6
        chosen = np.column_stack(
            [
                np.full(len(visible), len(probes.OFFSETS) // 2),
                rng.integers(len(probes.OFFSETS), size=(len(visible), MISSES)),
            ]
        )
        seen.append(np.take_along_axis(windows, chosen[..., None], axis=1).astype(np.float16))
        edges.append(np.broadcast_to(probes.EDGE[:, None], chosen.shape))
        labels.append(visible[:, None] & (np.arange(1 + MISSES) == 0))
    return Examples(np.reshape(seen, (-1, seen[0].shape[-1])), np.ravel(edges), np.ravel(labels))


def fit(faces: Sequence[PlacedFace], seen: Sequence[Examples]) -> Refinement:
    networks = [_classifier(seen, edge) for edge in range(len(probes.EDGES))]
    return Refinement(
        frontal=_frontal(faces),
        **_prior(faces),
        hidden_weights=np.array([network.coefs_[0] for network in networks]),
        hidden_bias=np.array([network.intercepts_[0] for network in networks]),
        output_weights=np.array([network.coefs_[1][:, 0] for network in networks]),
        # Taking off the classes' own odds leaves a likelihood ratio.
        output_bias=np.array([network.intercepts_[1][0] + np.log(MISSES) for network in networks]),
    )


def _classifier(seen: Sequence[Examples], edge: int) -> MLPClassifier:
    windows = np.concatenate([face.windows[face.edge == edge] for face in seen]).astype(np.float32)
    on_edge = np.concatenate([face.on_edge[face.edge == edge] for face in seen])
    network = MLPClassifier(
        (UNITS,), alpha=PENALTY, batch_size=400, learning_rate_init=0.004, max_iter=EPOCHS, random_state=edge
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it stops early on purpose
        return network.fit(windows, on_edge)


def _frontal(faces: Sequence[PlacedFace]) -> NDArray:
    mean = np.mean([face.portrait.points for face in faces], axis=0)
    mean -= mean.mean(axis=0)
    mean = (mean + mean[layout.MIRROR] * [-1, 1, 1]) / 2
    return mean / abs(eye_line(mean[:, 0]))


def _prior(faces: Sequence[PlacedFace]) -> dict[str, NDArray]:
    meshes = np.array([face.portrait.points[:, :2] @ [1, 1j] for face in faces])
    steps = np.array([(face.target() - z) / eye_line(z) for face, z in zip(faces, meshes, strict=True)])
    steps = np.vstack([steps, -steps[:, layout.MIRROR].conj()])
    offset = steps.mean(axis=0)
    modes = []
    for curves, count in PARTS:
        part = np.r_[tuple(layout.CURVES[name] for name in curves)]
        spread = np.zeros(steps.shape, dtype=complex)
        spread[:, part] = (steps - offset)[:, part]
        _, sizes, ways = np.linalg.svd(spread.view(float) / np.sqrt(len(steps)), full_matrices=False)
        modes.append((WIDER * sizes[:, None] * ways)[:count].view(complex))
    return {"offset": offset, "modes": np.vstack(modes).T.astype(np.complex64)}
