"""Outlines against the points that a data set's authors placed, with the refinement refitted per fold."""

import csv
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout
from contours.maths.vision import template
from contours.maths.vision.photo import Photo, Square
from contours.maths.vision.refinement import eye_line
from harness.placed_points import PlacedFace, placed_faces
from harness.refinement_fitting import examples, fit

# The placed points that lie on a visible edge of each part.
ON_EDGES = {
    "brow": np.r_[71:87],
    "eye": np.r_[18:34],
    "nose": np.r_[55, 61:65, 66:70],
    "mouth": np.r_[87:94, 104:109],
    "face": np.r_[109:115, 125:134],
}
ACROSS_BROWS = {"right_brow": (74, 84), "left_brow": (79, 85)}
SMALLEST_GROUP = 5


def measure(folder: Path, *, quick: bool) -> dict[str, float]:
    faces = placed_faces(folder, 40 if quick else None)
    rng = np.random.default_rng(0)
    seen = [examples(face, rng, disguises=6) if quick else examples(face, rng) for face in faces]
    fold = np.arange(len(faces)) % (2 if quick else 5)
    refinements = []
    for left_out in np.unique(fold):
        kept = np.flatnonzero(fold != left_out)
        refinements.append(fit([faces[i] for i in kept], [seen[i] for i in kept]))
    refined = [
        _in_photo(face, refinements[k].refine(face.portrait.grey, face.portrait.points))
        for face, k in zip(faces, fold, strict=True)
    ]
    plain = [_in_photo(face, face.portrait.points) for face in faces]

    errors = _errors(faces, refined)
    by_face = errors.mean(axis=1)
    with (folder / "faces.csv").open() as file:
        ethnicity = {row["face"]: row["ethnicity"] for row in csv.DictReader(file)}
    tone = np.array([_typology_angle(face, z) for face, z in zip(faces, refined, strict=True)])
    return {
        "error_mean": errors.mean(),
        **{f"error_{part}": error for part, error in zip(ON_EDGES, errors.mean(axis=0), strict=True)},
        "wiggle": max(_wiggle(z[outline]) for z in refined for outline in layout.OUTLINES.values()),
        "brow_thickness_r": _thickness_r(faces, refined),
        "worst_ethnicity_over_mean": _worst(by_face, np.array([ethnicity[face.path.stem] for face in faces])),
        "worst_skin_third_over_mean": _worst(by_face, tone.argsort().argsort() * 3 // len(tone)),
        "unrefined_error_mean": _errors(faces, plain).mean(),
        "unrefined_error_brow": _errors(faces, plain)[:, 0].mean(),
        "unrefined_brow_thickness_r": _thickness_r(faces, plain),
    }


def _in_photo(face: PlacedFace, points: NDArray) -> NDArray:
    return face.portrait.in_photo(template.with_forehead(points))[:, :2] @ [1, 1j]


def _pupil_distance(face: PlacedFace) -> float:
    return abs(face.placed[0] - face.placed[1])


def _errors(faces: Sequence[PlacedFace], traced: Sequence[NDArray]) -> NDArray:
    """(faces, parts): the mean distance from placed points to the outline, in % of the pupils' distance."""

    def error(face: PlacedFace, z: NDArray, part: str) -> float:
        rings = [z[outline] for name, outline in layout.OUTLINES.items() if name.endswith(part)]
        start = np.concatenate(rings)
        side = np.concatenate([np.roll(ring, -1) for ring in rings]) - start
        from_start = face.placed[ON_EDGES[part], None] - start
        distances = abs(from_start - side * np.clip((from_start / side).real, 0, 1)).min(axis=1)
        return 100 * distances.mean() / _pupil_distance(face)

    return np.array([[error(*pair, part) for part in ON_EDGES] for pair in zip(faces, traced, strict=True)])


def _thickness_r(faces: Sequence[PlacedFace], traced: Sequence[NDArray]) -> float:
    pairs = np.zeros((len(faces), 2))
    for pair, face, z in zip(pairs, faces, traced, strict=True):
        for brow, ends in ACROSS_BROWS.items():
            top, bottom = face.placed[list(ends)]
            pair += abs(top - bottom), _height(z[layout.OUTLINES[brow]], (top + bottom).real / 2)
        pair /= _pupil_distance(face)
    return np.corrcoef(pairs.T)[0, 1]


def _height(ring: NDArray, x: float) -> float:
    """The length of the upright line through a polygon at x."""
    side = np.roll(ring, -1) - ring
    share = (x - ring.real) / side.real
    crossings = (ring + share * side).imag[(share >= 0) & (share <= 1)]
    return np.ptp(crossings) if len(crossings) else 0


def _wiggle(ring: NDArray) -> float:
    """An outline's length over its convex hull's: a zigzag could score a low error, but not a low wiggle."""
    xy = np.column_stack([ring.real, ring.imag]).astype(np.float32)
    return cv2.arcLength(xy, closed=True) / cv2.arcLength(cv2.convexHull(xy), closed=True)


def _typology_angle(face: PlacedFace, z: NDArray) -> float:
    """The individual typology angle of the cheeks (Chardon, Cretois and Hourseau, 1991)."""
    photo = Photo(face.path.read_bytes())
    cheeks = z[[layout.LEFT_CHEEK.start, layout.RIGHT_CHEEK.start]]
    skin = np.vstack([photo.cut(Square(cheek, 0.2 * eye_line(z)), 16) for cheek in cheeks])
    lightness, _, yellowness = np.median(cv2.cvtColor(skin / np.float32(255), cv2.COLOR_RGB2Lab), axis=(0, 1))
    return np.degrees(np.arctan2(lightness - 50, yellowness))


def _worst(errors: NDArray, group: NDArray) -> float:
    groups = (errors[group == name] for name in np.unique(group))
    return max(members.mean() for members in groups if len(members) >= SMALLEST_GROUP) / errors.mean()
