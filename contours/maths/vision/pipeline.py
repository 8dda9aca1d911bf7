"""The steps from a photo's bytes to its contour."""

import numpy as np

from contours.maths.geometry import layout
from contours.maths.vision import Ring, Tracing, template
from contours.maths.vision.close_up import CloseUp, take_close_up
from contours.maths.vision.photo import Photo
from contours.maths.vision.pose import pose_of
from contours.maths.vision.refinement import shipped
from contours.maths.vision.refusals import Cause, PhotoRefused
from contours.maths.vision.search import CONVINCING, FoundFace, find_face, is_a_person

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


def close_up_in(data: bytes) -> CloseUp:
    """The photo's subject, if they can be traced."""
    photo = Photo(data)
    return _portrait_of(photo, find_face(photo))


def _ring(photo: Photo, face: FoundFace) -> Ring:
    def share(pixels: float) -> int:
        return round(100 * pixels / max(photo.width, photo.height))

    return Ring(
        x=share(face.box.centre.real),
        y=share(face.box.centre.imag),
        radius=share(RING_PER_BOX * abs(face.box.side)),
        width=share(photo.width),
        height=share(photo.height),
    )


def _portrait_of(photo: Photo, face: FoundFace) -> CloseUp:
    portrait = take_close_up(photo, face.box)
    if portrait is None:
        raise PhotoRefused(_why_no_mesh(face))

    pose = pose_of(portrait.points, shipped().frontal)
    if pose.turn > MOST_TURN or (face.sideways > PROFILE and pose.turn > MOST_TURN / 2):
        raise PhotoRefused(Cause.TURNED)
    if pose.nod > MOST_NOD:
        raise PhotoRefused(Cause.NODDING)
    points = portrait.in_photo(portrait.points)
    if np.linalg.norm((points[layout.LEFT_EYE] - points[layout.RIGHT_EYE]).mean(axis=0)) < LEAST_EYE_DISTANCE:
        raise PhotoRefused(Cause.FACE_TOO_SMALL)
    seen = np.delete(points[:, :2], template.FOREHEAD, axis=0)
    if ((seen < 0) | (seen > [photo.width, photo.height])).any(axis=1).mean() > MOST_OUT_OF_FRAME:
        raise PhotoRefused(Cause.FACE_OUT_OF_FRAME)
    if not is_a_person(photo, face, portrait.square):
        raise PhotoRefused(Cause.NO_FACE)
    return portrait


def _why_no_mesh(face: FoundFace) -> Cause:
    if face.sideways > HALF_PROFILE:
        return Cause.TURNED
    if face.score >= CONVINCING and EYES_PER_BOX * abs(face.box.side) < LEAST_EYE_DISTANCE:
        return Cause.FACE_TOO_SMALL
    return Cause.NO_FACE
