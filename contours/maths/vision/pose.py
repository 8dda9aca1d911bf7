"""Undoes a turn, nod or tilt of the head, with the mesh's depth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout
from contours.maths.geometry.morphometrics import symmetrise

# The pose is read from the points that a smile or a frown leaves in place.
_STEADY = np.r_[
    : layout.LANDMARKS["left_jaw"],
    layout.LANDMARKS["right_jaw"] + 1 : layout.FACE.stop,
    layout.NOSE,
    layout.BRIDGE,
    layout.LEFT_EYE,
    layout.RIGHT_EYE,
    layout.LEFT_UNDER_EYE,
    layout.RIGHT_UNDER_EYE,
    layout.LEFT_CHEEK,
    layout.RIGHT_CHEEK,
]
_SLIGHT_TURN = 12  # degrees


@dataclass(frozen=True)
class Pose:
    rotation: NDArray  # points @ rotation face the camera

    @property
    def turn(self) -> float:
        """Degrees to either side."""
        return float(np.degrees(np.arcsin(abs(self.rotation[0, 2]))))

    @property
    def nod(self) -> float:
        """Degrees up or down."""
        return float(np.degrees(np.arctan2(abs(self.rotation[1, 2]), self.rotation[2, 2])))

    @property
    def both_sides_seen(self) -> float:
        """1 for a face that is square to the camera, falling to 0 as one cheek hides its side."""
        return float(np.exp(-((self.turn / _SLIGHT_TURN) ** 2)))

    def undone(self, points: NDArray) -> NDArray[np.float32]:
        """The contour that points (POINTS, 3) would give from the front."""
        contour = layout.normalise((points @ self.rotation)[:, :2])
        # On a turned head most asymmetry is perspective and guesswork, not the person's own.
        even = symmetrise(contour, layout.MIRROR)
        return layout.normalise(even + self.both_sides_seen * (contour - even))


def pose_of(points: NDArray, frontal: NDArray) -> Pose:
    """The rotation that best lays points (POINTS, 3) on a frontal face (Kabsch, 1976)."""
    steady = points[_STEADY]
    u, _, vt = np.linalg.svd((steady - steady.mean(axis=0)).T @ frontal[_STEADY])
    return Pose(u @ np.diag([1, 1, np.linalg.det(u @ vt)]) @ vt)
