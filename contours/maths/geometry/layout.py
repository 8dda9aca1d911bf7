"""What a stored contour is: which point is which, in what unit, as which bytes.

A contour is a float32 array (POINTS, 2). The origin lies midway between the centres of the eyes, the
unit is the distance between them, and y points down. The face is seen as others see it, so the
person's own left is at positive x. Point i means the same place on every face.

Photos are gone once traced, so this layout cannot be changed without a new FORMAT, and `unpack`
must go on reading the old one.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

FORMAT = 1
POINTS = 208

# Closed outlines. Those on the midline start at the top and go clockwise, down the person's left.
FACE = slice(0, 36)
NOSE = slice(36, 58)
MOUTH = slice(58, 78)
INNER_LIPS = slice(78, 98)  # collapses to a line when the mouth is shut
# Closed outlines in pairs start at the inner end, go out along the top and return underneath.
LEFT_BROW, RIGHT_BROW = slice(98, 110), slice(110, 122)
LEFT_EYE, RIGHT_EYE = slice(122, 138), slice(138, 154)
# Open curves in pairs run from the midline outwards, or downwards.
LEFT_LID, RIGHT_LID = slice(154, 159), slice(159, 164)  # the crease above the eye
LEFT_UNDER_EYE, RIGHT_UNDER_EYE = slice(164, 169), slice(169, 174)
LEFT_IRIS, RIGHT_IRIS = slice(174, 176), slice(176, 178)  # the ends of its level diameter
LEFT_NOSTRIL, RIGHT_NOSTRIL = slice(178, 182), slice(182, 186)  # its upper rim
LEFT_FOLD, RIGHT_FOLD = slice(186, 191), slice(191, 196)  # from the nose's wing past the mouth
LEFT_CHEEK, RIGHT_CHEEK = slice(196, 199), slice(199, 202)  # along the cheekbone
# Open curves on the midline.
BRIDGE = slice(202, 205)  # down the ridge of the nose to its tip
CHIN_CREASE = slice(205, 208)  # from the person's right to their left

OUTLINES = {
    "face": FACE,
    "left_brow": LEFT_BROW,
    "right_brow": RIGHT_BROW,
    "left_eye": LEFT_EYE,
    "right_eye": RIGHT_EYE,
    "nose": NOSE,
    "mouth": MOUTH,
}
CLOSED_CURVES = OUTLINES | {"inner_lips": INNER_LIPS}
OPEN_CURVES = {
    "left_lid": LEFT_LID,
    "right_lid": RIGHT_LID,
    "left_under_eye": LEFT_UNDER_EYE,
    "right_under_eye": RIGHT_UNDER_EYE,
    "left_iris": LEFT_IRIS,
    "right_iris": RIGHT_IRIS,
    "left_nostril": LEFT_NOSTRIL,
    "right_nostril": RIGHT_NOSTRIL,
    "left_fold": LEFT_FOLD,
    "right_fold": RIGHT_FOLD,
    "left_cheek": LEFT_CHEEK,
    "right_cheek": RIGHT_CHEEK,
    "bridge": BRIDGE,
    "chin_crease": CHIN_CREASE,
}
CURVES = CLOSED_CURVES | OPEN_CURVES


def _mirror() -> NDArray[np.intp]:
    index = np.arange(POINTS)
    mirror = index.copy()
    for ring in (FACE, NOSE, MOUTH, INNER_LIPS):
        mirror[ring] = np.roll(index[ring][::-1], 1)
    for name, left in CURVES.items():
        if name.startswith("left_"):
            right = CURVES[name.replace("left_", "right_")]
            mirror[left], mirror[right] = index[right], index[left]
    mirror[CHIN_CREASE] = index[CHIN_CREASE][::-1]
    return mirror


# MIRROR[i] is the point opposite point i; a point on the midline is its own opposite.
MIRROR = _mirror()

_ON_THE_MIDLINE = {
    "forehead": FACE.start,
    "chin": FACE.start + 18,
    "nose_root": NOSE.start,
    "nose_tip": BRIDGE.stop - 1,
    "nose_base": NOSE.start + 11,
    "upper_lip_top": MOUTH.start,
    "upper_lip_bottom": INNER_LIPS.start,
    "lower_lip_top": INNER_LIPS.start + 10,
    "lower_lip_bottom": MOUTH.start + 10,
    "chin_crease": CHIN_CREASE.start + 1,
}
_ON_THE_LEFT = {
    "temple": FACE.start + 6,
    "cheekbone": FACE.start + 8,
    "jaw": FACE.start + 12,
    "chin_side": FACE.start + 16,
    "brow_inner": LEFT_BROW.start,
    "brow_top": LEFT_BROW.start + 3,
    "brow_outer": LEFT_BROW.start + 6,
    "brow_bottom": LEFT_BROW.start + 9,
    "eye_inner": LEFT_EYE.start,
    "eye_top": LEFT_EYE.start + 4,
    "eye_outer": LEFT_EYE.start + 8,
    "eye_bottom": LEFT_EYE.start + 12,
    "nose_wing_top": NOSE.start + 5,
    "nose_wing": NOSE.start + 7,
    "lip_peak": MOUTH.start + 1,
    "mouth_corner": MOUTH.start + 5,
}
LANDMARKS = (
    _ON_THE_MIDLINE
    | {f"left_{name}": index for name, index in _ON_THE_LEFT.items()}
    | {f"right_{name}": int(MIRROR[index]) for name, index in _ON_THE_LEFT.items()}
)


def normalise(points: ArrayLike) -> NDArray[np.float32]:
    """Shift, turn and scale contours (..., POINTS, 2) so that the eyes' centres lie at (±0.5, 0)."""
    xy = np.asarray(points, dtype=float)
    z = xy[..., 0] + 1j * xy[..., 1]
    left, right = (z[..., eye].mean(axis=-1, keepdims=True) for eye in (LEFT_EYE, RIGHT_EYE))
    z = (z - (left + right) / 2) / (left - right)
    return np.stack([z.real, z.imag], axis=-1).astype(np.float32)


def pack(points: ArrayLike) -> bytes:
    """One byte of format version, then x and y of each point as little-endian float32."""
    contour = np.asarray(points, dtype="<f4")
    if contour.shape != (POINTS, 2) or not np.isfinite(contour).all():
        raise ValueError(f"a contour is {POINTS} finite points in the plane")
    return bytes([FORMAT]) + contour.tobytes()


def unpack(data: bytes | memoryview) -> NDArray[np.float32]:
    data = bytes(data)
    if len(data) != 1 + POINTS * 8 or data[0] != FORMAT:
        raise ValueError(f"not a contour in format {FORMAT}; it is damaged, or from a later release")
    return np.frombuffer(data, dtype="<f4", offset=1).reshape(POINTS, 2).astype(np.float32)
