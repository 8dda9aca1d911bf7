"""The subject's face cut out upright at a standard size, with the mesh's contour on it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout
from contours.maths.vision import networks, template
from contours.maths.vision.photo import Photo, Square, exposed

SIZE = 384  # twice the mesh network's input, and about 95 pixels between the eyes
MARGIN = 1.5  # the network was trained on crops this many times the size of the face
# The mesh's score is overconfident: a lamp or a playing card can reach 0.9999, and a face rounds to 1.
LEAST_SCORE = 0.99998


@dataclass(frozen=True)
class CloseUp:
    square: Square  # where in the photo it was cut
    grey: NDArray[np.uint8]  # (SIZE, SIZE)
    points: NDArray[np.float64]  # (POINTS, 3) in its own pixels; depth grows away from the camera

    def in_photo(self, points: NDArray) -> NDArray:
        return self.square.place(points / SIZE)


def take_close_up(photo: Photo, box: Square) -> CloseUp | None:
    """None if the mesh does not fit what is in the box."""
    # The mesh frames the face for itself, so that the result hardly depends on the detector's box.
    square = Square(box.centre, MARGIN * box.side)
    for _ in range(4):
        rough = networks.meshes(_cut(photo, square, SIZE // 2))
        if not rough:
            return None
        before, square = square, _frame(square.place(rough[0].vertices))
        if abs(square.centre - before.centre) + abs(square.side - before.side) < 0.25 * abs(square.side):
            break
    image = _cut(photo, square, SIZE)
    # The network errs differently on a mirror image, so the mean of the two is steadier than either.
    meshes = [mesh for mesh in networks.meshes(image, cv2.flip(image, 1)) if mesh.score >= LEAST_SCORE]
    if len(meshes) < 2:
        return None
    plain, mirrored = (template.from_mesh(mesh.vertices) for mesh in meshes)
    points = (plain + mirrored[layout.MIRROR] * [-1, 1, 1] + [1, 0, 0]) / 2
    return CloseUp(square, np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)), points * SIZE)


def _cut(photo: Photo, square: Square, size: int) -> NDArray[np.uint8]:
    return exposed(photo.cut(square, size), margin=0.3)


def _frame(mesh: NDArray) -> Square:
    z = mesh[:, 0] + 1j * mesh[:, 1]
    across = z[template.VERTICES[layout.LEFT_EYE]].mean() - z[template.VERTICES[layout.RIGHT_EYE]].mean()
    across /= abs(across)
    x, y = (z / across).real, (z / across).imag
    centre = complex(x.min() + x.max(), y.min() + y.max()) / 2
    return Square(centre * across, MARGIN * max(np.ptp(x), np.ptp(y)) * across)
