"""Where a contour's points lie on MediaPipe's 478-point mesh."""

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout

# fmt: off
_VERTICES = {
    "face": [10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
             152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109],
    "nose": [168, 417, 412, 437, 429, 279, 331, 294, 327, 328, 326,
             2, 97, 99, 98, 64, 102, 49, 209, 217, 188, 193],
    "mouth": [0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146, 61, 185, 40, 39, 37],
    "inner_lips": [13, 312, 311, 310, 415, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95, 78, 191, 80, 81, 82],
    "left_brow": [285, 336, 296, 334, 293, 300, 300, 276, 283, 282, 295, 285],
    "right_brow": [55, 107, 66, 105, 63, 70, 70, 46, 53, 52, 65, 55],
    "left_eye": [362, 398, 384, 385, 386, 387, 388, 466, 263, 249, 390, 373, 374, 380, 381, 382],
    "right_eye": [133, 173, 157, 158, 159, 160, 161, 246, 33, 7, 163, 144, 145, 153, 154, 155],
    "left_lid": [414, 286, 257, 260, 467], "right_lid": [190, 56, 27, 30, 247],
    "left_under_eye": [453, 452, 450, 449, 448], "right_under_eye": [233, 232, 230, 229, 228],
    "left_iris": [476, 474], "right_iris": [469, 471],
    "left_nostril": [462, 458, 309, 289], "right_nostril": [242, 238, 79, 59],
    "left_fold": [358, 423, 426, 436, 432], "right_fold": [129, 203, 206, 216, 212],
    "left_cheek": [330, 280, 352], "right_cheek": [101, 50, 123],
    "bridge": [197, 5, 1],
    "chin_crease": [83, 18, 313],
}
# fmt: on
VERTICES = np.empty(layout.POINTS, dtype=np.intp)
for _name, _curve in layout.CURVES.items():
    VERTICES[_curve] = _VERTICES[_name]

# The mesh stops at mid-forehead. Its height above the temples, times this, is a typical hairline's.
FOREHEAD_RISE = 1.4
FOREHEAD = np.r_[layout.LANDMARKS["right_temple"] : layout.FACE.stop, : layout.LANDMARKS["left_temple"] + 1]
# In eye distances. An iris is about 0.19 wide, but looks narrower from the side.
LEAST_IRIS = 0.16


def from_mesh(mesh: NDArray) -> NDArray:
    """The contour's points (POINTS, 3) on a mesh (478, 3)."""
    points = mesh[VERTICES]
    for brow in (points[layout.LEFT_BROW], points[layout.RIGHT_BROW]):
        # The mesh's brows are cut off square; a real one has a round head and a pointed tail.
        brow[0] = (brow[1] + brow[11]) / 2 + 0.08 * (brow[1] - brow[2])
        brow[6] = (brow[5] + brow[7]) / 2 + 0.35 * (brow[5] - brow[4])
    return points


def with_forehead(points: NDArray) -> NDArray:
    """Replace the flat top of the face's outline by a dome that rises from the temples."""
    left, right, top = (layout.LANDMARKS[name] for name in ("left_temple", "right_temple", "forehead"))
    middle = (points[left] + points[right]) / 2
    angle = np.linspace(np.pi, 0, len(FOREHEAD))[:, None]
    # A superellipse: foreheads are a little squarer than an ellipse.
    across, up = (np.sign(wave) * abs(wave.round(9)) ** 0.92 for wave in (np.cos(angle), np.sin(angle)))
    domed = points.copy()
    domed[FOREHEAD] = middle + across * (points[left] - middle) + up * FOREHEAD_RISE * (points[top] - middle)
    return domed


def looking_ahead(contour: NDArray[np.float32]) -> NDArray[np.float32]:
    """Centre each iris between its eye's corners: where someone looked is no part of their face."""
    centred = contour.copy()
    for iris, eye in ((layout.LEFT_IRIS, layout.LEFT_EYE), (layout.RIGHT_IRIS, layout.RIGHT_EYE)):
        inner, outer = contour[iris, 0]
        middle = contour[eye, 0].mean()
        radius = np.sign(middle) * max(abs(outer - inner), LEAST_IRIS) / 2
        centred[iris, 0] = middle - radius, middle + radius
    return centred
