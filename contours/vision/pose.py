"""Undoes a turn, nod or tilt of the head, with the mesh's depth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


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

    def undone(self, points: NDArray) -> NDArray:
        return (points @ self.rotation)[:, :2]


def pose_of(points: NDArray, frontal: NDArray) -> Pose:
    """The rotation that best lays points (POINTS, 3) on a frontal face (Kabsch, 1976)."""
    u, _, vt = np.linalg.svd((points - points.mean(axis=0)).T @ frontal)
    return Pose(u @ np.diag([1, 1, np.linalg.det(u @ vt)]) @ vt)
