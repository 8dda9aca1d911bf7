"""The face at rest: a contour with its expression, and most of what a near camera does to it, taken out.

`at_rest` shrinks what one photo leaves in doubt, so it is for traced contours only, and is applied once.
Cards and veils are made at rest, and `friendly` gives them an expression on their way to the page.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contours.maths.geometry import layout
from contours.maths.geometry.edges import opening, shut, uncrossed
from contours.maths.geometry.morphometrics import symmetrise

FILE = files(__package__) / "shapes" / "rest.npz"

# Against a miss of the neutral photo, how much it counts that a smile or a nearer camera changes the result.
SMILE_PENALTY, CAMERA_PENALTY = 30, 1
RIDGE = 3e-4
# What a hundred people hardly vary in, others do. So the ridge shrinks towards this share of it, not to none.
UNSEEN_KEPT = 0.2
# The one expression: this much of London's mean smile with the lips shut, and a lift of the mouth's corners.
GENTLE, LIFT = 0.8, 0.035

_HALF = np.flatnonzero(np.arange(layout.POINTS) <= layout.MIRROR)


@dataclass(frozen=True, eq=False)
class Rest:
    """A linear map on one half of the symmetrised face."""

    weights: NDArray
    offset: NDArray
    smile: NDArray  # (POINTS, 2): what `friendly` adds

    @classmethod
    def fit(cls, neutral: NDArray, smiling: NDArray, near: NDArray) -> "Rest":
        """A ridge from both of each person's photos to the neutral one, penalised where the two disagree.

        `near` holds the same neutral photos as a camera at arm's length would have taken them.
        """
        still, moved = _half(_even(neutral)), _half(_even(smiling))
        seen, wanted = np.vstack([still, moved]), np.vstack([still, still])
        x, y = seen - seen.mean(axis=0), wanted - wanted.mean(axis=0)
        change, camera = moved - still, _half(_even(near)) - still
        penalty = (SMILE_PENALTY * change.T @ change + CAMERA_PENALTY * camera.T @ camera) / len(still)
        ridge = RIDGE * np.eye(x.shape[1])
        weights = np.linalg.solve(x.T @ x / len(x) + penalty + ridge, x.T @ y / len(x) + UNSEEN_KEPT * ridge)
        # The penalty draws all faces towards the mean. One factor undoes that as far as it can be undone.
        weights *= np.vdot(x @ weights, y) / np.vdot(x @ weights, x @ weights)
        offset = wanted.mean(axis=0) - seen.mean(axis=0) @ weights
        return cls(weights, offset, _gentle_smile(_whole(change), _whole(still).mean(axis=0)))

    def of(self, points: ArrayLike) -> NDArray[np.float32]:
        contours = np.asarray(points)
        faces = _whole(_half(_even(contours.reshape(-1, layout.POINTS, 2))) @ self.weights + self.offset)
        return uncrossed(shut(layout.normalise(faces))).reshape(contours.shape)


def at_rest(points: ArrayLike) -> NDArray[np.float32]:
    """Traced contours (..., POINTS, 2) at rest: symmetric, lips shut, in the same order and units."""
    return _shipped().of(points)


def friendly(faces: ArrayLike) -> NDArray[np.float32]:
    """Faces at rest as members see them, all with the same gentle smile."""
    return uncrossed(layout.normalise(np.asarray(faces) + _shipped().smile))


@cache
def _shipped() -> Rest:
    with FILE.open("rb") as file, np.load(file) as stored:
        return Rest(**stored)


def _gentle_smile(smiles: NDArray, face: NDArray) -> NDArray:
    # The intercept is what a smile does apart from opening the mouth.
    design = np.column_stack([np.ones(len(smiles)), opening(smiles)])
    smile = GENTLE * np.tensordot(np.linalg.pinv(design)[0], smiles, axes=1)
    # Teeth carry most of a photographed smile. A line with none needs more curve to say the same.
    lips = np.r_[layout.MOUTH, layout.INNER_LIPS]
    smile[lips, 1] -= LIFT * (face[lips, 0] / face[lips, 0].max()) ** 2
    return shut(smile)


def _even(contours: NDArray) -> NDArray:
    return symmetrise(layout.normalise(contours), layout.MIRROR)


def _half(faces: NDArray) -> NDArray:
    return faces[:, _HALF].reshape(len(faces), 2 * len(_HALF))


def _whole(halves: NDArray) -> NDArray:
    half = halves.reshape(len(halves), len(_HALF), 2)
    faces = np.empty((len(halves), layout.POINTS, 2))
    faces[:, layout.MIRROR[_HALF]] = half * [-1, 1]
    faces[:, _HALF] = half
    return symmetrise(faces, layout.MIRROR)  # puts the midline at x = 0
