"""Finds the one face that a photo is of, whichever way up and however small it is."""

import cmath
import itertools
from dataclasses import dataclass, replace

import numpy as np

from contours.maths.vision import networks
from contours.maths.vision.networks import Range
from contours.maths.vision.photo import Photo, Square, exposed
from contours.maths.vision.refusals import Cause, PhotoRefused

QUARTER_TURNS = (1, 1j, -1j, -1)
# Scores at a close look. Upright portraits score about 0.94 and none upside down reached 0.9. Between the
# first two lie both faces in profile and round things that are no face.
PLAUSIBLE, CONVINCING, SURE = 0.6, 0.75, 0.9
LEAST_FOR_A_PERSON = 0.68  # patterns that fool the mesh reached 0.64; half-hidden faces fell to 0.71
RIVAL = 0.7  # a second face at least this share as wide as the first is no bystander
NEAR_ENOUGH = 0.25  # at this share of the photo, the near detector would see any rival too


@dataclass(frozen=True)
class FoundFace:
    box: Square  # from the brows to the chin, turned so that the eyes are level
    sideways: float  # 0 from the front, about 1 in profile
    score: float
    has_company: bool = False  # the photo shows smaller faces too


def find_face(photo: Photo) -> FoundFace:
    """The subject, or failing that the likeliest thing that may be a face."""
    best: list[FoundFace] = []
    best_score = 0.0
    # Each zoom halves the smallest face that can be seen. The last is only worth its time upright.
    for zoom, turns in ((1, QUARTER_TURNS), (2, QUARTER_TURNS), (4, QUARTER_TURNS[:1])):
        for turn in turns:
            faces = _faces(photo, zoom, turn)
            if not faces:
                continue
            # The detectors also fire on a face that lies on its side, and then misjudge its angle.
            score = faces[0].score - 0.1 * (abs(cmath.phase(faces[0].box.side / turn)) > 0.5)
            if score > best_score:
                best, best_score = faces, score
            if score >= SURE:
                break
        if best_score >= CONVINCING:
            break
    if not best:
        raise PhotoRefused(Cause.NO_FACE)
    subject, *others = best
    if any(abs(other.box.side) >= RIVAL * abs(subject.box.side) for other in others):
        raise PhotoRefused(Cause.SEVERAL_FACES)
    return replace(subject, has_company=bool(others))


def is_a_person(photo: Photo, face: FoundFace, framed: Square) -> bool:
    """The mesh also fits some patterns. A doubtful face gets a second look, as the mesh has framed it."""
    if face.score >= LEAST_FOR_A_PERSON:
        return True
    again = _detect(photo, Square(framed.centre, 1.2 * framed.side), Range.NEAR, margin=0.25)
    return any(other.score >= LEAST_FOR_A_PERSON for other in again)


def _faces(photo: Photo, zoom: int, turn: complex) -> list[FoundFace]:
    """The faces seen in overlapping tiles of the photo, largest first."""
    side = max(photo.width, photo.height) / zoom
    xs, ys = (
        np.linspace(-1, 1, int(np.ceil(2 * spare / side)) + 1) * spare / 2
        for spare in (max(0, photo.width - side), max(0, photo.height - side))
    )
    tiles = [Square(photo.centre + complex(x, y), side * turn) for x, y in itertools.product(xs, ys)]
    seen = _detect(photo, tiles[0], Range.NEAR) if zoom == 1 else []
    if seen and all(face.score >= SURE and abs(face.box.side) > NEAR_ENOUGH * side for face in seen):
        return _distinct(seen)
    seen += [face for tile in tiles for face in _detect(photo, tile, Range.FAR)]
    # Only the largest few can be the subject or a rival, however big the crowd.
    closer = [face for first in _distinct(seen)[:6] if (face := _close_look(photo, first))]
    convincing = _distinct([face for face in closer if face.score >= CONVINCING])
    return convincing or _distinct([face for face in closer if face.score >= PLAUSIBLE])[:1]


def _close_look(photo: Photo, face: FoundFace) -> FoundFace | None:
    """Detect again with the face large and level, which drops false alarms and makes scores comparable."""
    found = _detect(photo, Square(face.box.centre, 2 * face.box.side), Range.NEAR, margin=0.25)
    return max((other for other in found if _same(face, other)), key=lambda other: other.score, default=None)


def _detect(photo: Photo, tile: Square, reach: Range, *, margin: float = 0.0) -> list[FoundFace]:
    image = exposed(photo.cut(tile, 128 if reach is Range.NEAR else 192), margin=margin)
    faces = []
    for found in networks.detect(image, reach):
        box = Square(complex(*tile.place(np.array(found.centre))), tile.side * found.width * found.level)
        faces.append(FoundFace(box, found.sideways, found.score))
    return faces


def _distinct(faces: list[FoundFace]) -> list[FoundFace]:
    """The best sighting of each face, largest first."""
    kept: list[FoundFace] = []
    for face in sorted(faces, key=lambda face: -face.score):
        if not any(_same(face, other) for other in kept):
            kept.append(face)
    return sorted(kept, key=lambda face: -abs(face.box.side))


def _same(a: FoundFace, b: FoundFace) -> bool:
    return abs(a.box.centre - b.box.centre) < 0.5 * max(abs(a.box.side), abs(b.box.side))
