"""The steps from a photo's bytes to its contour."""

import numpy as np

from contours.geometry import layout
from contours.vision import Ring, Tracing, template
from contours.vision.photo import Photo
from contours.vision.portrait import Portrait, take_portrait
from contours.vision.pose import pose_of
from contours.vision.refinement import shipped
from contours.vision.refusals import Cause, Refused
from contours.vision.search import CONVINCING, Face, find_face

LEAST_EYE_DISTANCE = 24  # pixels
EYES_PER_BOX = 0.42  # the distance between the eyes, as a share of the detector's box
RING_PER_BOX = 0.8  # a radius that takes in the whole head
MOST_TURN, MOST_NOD = 50, 33  # degrees, as the mesh reads them
# The mesh can read a full profile as a turn of under 50 degrees, but `Face.sideways` gives it away.
HALF_PROFILE, PROFILE = 0.5, 0.73
MOST_OUT_OF_FRAME = 0.1  # of the points below the forehead


def trace(data: bytes) -> Tracing:
    photo = Photo(data)
    face = find_face(photo)
    portrait, refinement = _portrait_of(photo, face), shipped()
    points = template.with_forehead(refinement.refine(portrait.grey, portrait.points))
    in_photo = portrait.in_photo(points)
    return Tracing(
        outlines={name: in_photo[outline, :2] for name, outline in layout.OUTLINES.items()},
        points=template.looking_ahead(pose_of(portrait.points, refinement.frontal).undone(points)),
        face_taken=_ring(photo, face) if face.has_company else None,
    )


def portrait_in(data: bytes) -> Portrait:
    """The photo's subject, if they can be traced."""
    photo = Photo(data)
    return _portrait_of(photo, find_face(photo))


def _ring(photo: Photo, face: Face) -> Ring:
    def share(pixels: float) -> int:
        return round(100 * pixels / max(photo.width, photo.height))

    return Ring(
        x=share(face.box.centre.real),
        y=share(face.box.centre.imag),
        radius=share(RING_PER_BOX * abs(face.box.side)),
        width=share(photo.width),
        height=share(photo.height),
    )


def _portrait_of(photo: Photo, face: Face) -> Portrait:
    portrait = take_portrait(photo, face.box)
    if portrait is None:
        raise Refused(_why_no_mesh(face))

    pose = pose_of(portrait.points, shipped().frontal)
    if pose.turn > MOST_TURN or (face.sideways > PROFILE and pose.turn > MOST_TURN / 2):
        raise Refused(Cause.TURNED)
    if pose.nod > MOST_NOD:
        raise Refused(Cause.NODDING)
    points = portrait.in_photo(portrait.points)
    if np.linalg.norm((points[layout.LEFT_EYE] - points[layout.RIGHT_EYE]).mean(axis=0)) < LEAST_EYE_DISTANCE:
        raise Refused(Cause.FACE_TOO_SMALL)
    seen = np.delete(points[:, :2], template.FOREHEAD, axis=0)
    if ((seen < 0) | (seen > [photo.width, photo.height])).any(axis=1).mean() > MOST_OUT_OF_FRAME:
        raise Refused(Cause.FACE_OUT_OF_FRAME)
    return portrait


def _why_no_mesh(face: Face) -> Cause:
    if face.sideways > HALF_PROFILE:
        return Cause.TURNED
    if face.score >= CONVINCING and EYES_PER_BOX * abs(face.box.side) < LEAST_EYE_DISTANCE:
        return Cause.FACE_TOO_SMALL
    return Cause.NO_FACE
