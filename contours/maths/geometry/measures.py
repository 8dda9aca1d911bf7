"""Measures that explain a face in words: Farkas's, as Gurkan and Rathod (2024) use them, and a few more.

Every function takes stored contours (..., POINTS, 2). A photo has no scale, so a length is in units of
the distance between the eyes' centres. What comes in pairs is the mean of the two sides.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contours.maths.geometry import layout
from contours.maths.geometry.wording import gettext_noop

# From the London Set: the median of its neutral photos, and how far beyond it the broadest tenth smile.
SMILE_AT_REST, SMILE_RANGE = 0.37, 0.7


class Trait(NamedTuple):
    """A measure that needs no explaining, and the words for less and more of it."""

    name: str
    less: str
    more: str


# A trait measures the part that its words name, and no other: as a share of the face's width, the eyes'
# spacing would change with the cheeks alone.
TRAITS = (
    Trait("facial_index", gettext_noop("a rounder face"), gettext_noop("a longer face")),
    Trait("face_width", gettext_noop("a narrower face"), gettext_noop("a broader face")),
    Trait("jaw_width", gettext_noop("a narrower jaw"), gettext_noop("a wider jaw")),
    Trait("jaw_index", gettext_noop("a more tapered jaw"), gettext_noop("a squarer jaw")),
    Trait("chin_height", gettext_noop("a shorter chin"), gettext_noop("a longer chin")),
    Trait("eye_fissure_index", gettext_noop("narrower eyes"), gettext_noop("rounder eyes")),
    Trait("intercanthal_index", gettext_noop("closer-set eyes"), gettext_noop("wider-set eyes")),
    Trait("brow_thickness", gettext_noop("finer brows"), gettext_noop("fuller brows")),
    Trait("brow_height", gettext_noop("lower brows"), gettext_noop("higher brows")),
    Trait("brow_arch", gettext_noop("straighter brows"), gettext_noop("more arched brows")),
    Trait("nose_height", gettext_noop("a shorter nose"), gettext_noop("a longer nose")),
    Trait("nose_width", gettext_noop("a slimmer nose"), gettext_noop("a broader nose")),
    Trait("lip_fullness", gettext_noop("finer lips"), gettext_noop("fuller lips")),
    Trait("mouth_width", gettext_noop("a narrower mouth"), gettext_noop("a wider mouth")),
)


class _Face:
    """Reads landmarks by name; one without a side stands for both."""

    def __init__(self, points: ArrayLike) -> None:
        self.points = np.asarray(points)

    def y(self, name: str) -> NDArray:
        if name in layout.LANDMARKS:
            return self.points[..., layout.LANDMARKS[name], 1]
        return (self.y(f"left_{name}") + self.y(f"right_{name}")) / 2

    def height(self, top: str, bottom: str) -> NDArray:
        return self.y(bottom) - self.y(top)

    def width(self, name: str) -> NDArray:
        x = self.points[..., 0]
        return x[..., layout.LANDMARKS[f"left_{name}"]] - x[..., layout.LANDMARKS[f"right_{name}"]]

    def area(self, *outlines: slice) -> NDArray:
        rings = np.stack([self.points[..., outline, :] for outline in outlines])
        x, y = rings[..., 0], rings[..., 1]
        return abs((x * np.roll(y, -1, axis=-1) - y * np.roll(x, -1, axis=-1)).sum(axis=-1)).mean(axis=0) / 2


def smile(points: ArrayLike) -> NDArray:
    """About 0 for a face at rest, and 1 for a broad grin.

    A smile widens the mouth, and lifts its corners from the lower lip towards the nose.
    """
    face = _Face(points)
    rise = 2 * face.height("mouth_corner", "lower_lip_top") + face.height("mouth_corner", "nose_base")
    return (face.width("mouth_corner") + rise - SMILE_AT_REST) / SMILE_RANGE


def by_name(points: ArrayLike) -> dict[str, NDArray]:
    face = _Face(points)
    stomion = (face.y("upper_lip_bottom") + face.y("lower_lip_top")) / 2
    face_height, face_width = face.height("nose_root", "chin"), face.width("cheekbone")
    intercanthal, biocular = face.width("eye_inner"), face.width("eye_outer")
    eye_length, eye_height = (biocular - intercanthal) / 2, face.height("eye_top", "eye_bottom")
    nose_height, nose_width = face.height("nose_root", "nose_base"), face.width("nose_wing")
    upper_lip = face.height("upper_lip_top", "upper_lip_bottom")
    lower_lip = face.height("lower_lip_top", "lower_lip_bottom")
    brow_length = (face.width("brow_outer") - face.width("brow_inner")) / 2
    brow_area = face.area(layout.LEFT_BROW, layout.RIGHT_BROW)
    brow_middle = (face.y("brow_top") + face.y("brow_bottom")) / 2
    return {
        # Distances, with Farkas's landmarks.
        "face_height": face_height,  # n-gn
        "upper_face_height": stomion - face.y("nose_root"),  # n-sto
        "lower_face_height": face.height("nose_base", "chin"),  # sn-gn
        "nose_height": nose_height,  # n-sn
        "upper_lip_height": stomion - face.y("nose_base"),  # sn-sto
        "chin_height": face.height("lower_lip_bottom", "chin"),  # li-gn
        "eye_height": eye_height,  # ps-pi
        "brow_height": face.height("brow_bottom", "eye_inner"),  # os-en
        "face_width": face_width,  # zy-zy
        "jaw_width": face.width("jaw"),  # go-go
        "intercanthal_width": intercanthal,  # en-en
        "biocular_width": biocular,  # ex-ex
        "eye_length": eye_length,  # en-ex
        "nose_width": nose_width,  # al-al
        "mouth_width": face.width("mouth_corner"),  # ch-ch
        # Areas.
        "face_area": face.area(layout.FACE),
        "brow_area": brow_area,
        "eye_area": face.area(layout.LEFT_EYE, layout.RIGHT_EYE),
        "nose_area": face.area(layout.NOSE),
        "lip_area": face.area(layout.MOUTH) - face.area(layout.INNER_LIPS),
        # The eight ratios of Gurkan and Rathod's Table 3.
        "facial_index": face_height / face_width,
        "mandibular_index": (face.y("chin") - stomion) / face.width("jaw"),
        "intercanthal_index": intercanthal / biocular,
        "orbital_width_index": eye_length / intercanthal,
        "eye_fissure_index": eye_height / eye_length,
        "nasal_index": nose_width / nose_height,
        "vermilion_height_index": upper_lip / lower_lip,
        "mouth_face_index": face.width("mouth_corner") / face_width,
        # What people notice besides.
        "jaw_index": (face.width("jaw") + face.width("chin_side")) / face_width,
        "brow_thickness": brow_area / brow_length,
        "brow_arch": (face.y("brow_inner") + face.y("brow_outer")) / 2 - brow_middle,
        "lip_fullness": upper_lip + lower_lip,
        "smile": smile(points),
    }


NAMES = tuple(by_name(np.empty((0, layout.POINTS, 2))))


def measure(points: ArrayLike) -> NDArray:
    """Every measure (..., len(NAMES)), in the order of NAMES."""
    return np.stack(list(by_name(points).values()), axis=-1)


def traits(points: ArrayLike) -> NDArray:
    """The measures (..., len(TRAITS)) that have plain words, in the order of TRAITS."""
    measures = by_name(points)
    return np.stack([measures[trait.name] for trait in TRAITS], axis=-1)
