"""The steps from a photo's bytes to its contour."""

import numpy as np

from contours.geometry import layout
from contours.vision import Tracing, template
from contours.vision.photo import Photo
from contours.vision.portrait import Portrait, take_portrait
from contours.vision.pose import pose_of
from contours.vision.refinement import Refinement, eye_line, shipped
from contours.vision.refusals import Cause, Refused
from contours.vision.search import find_face

LEAST_EYE_DISTANCE = 24  # pixels
MOST_TURN, MOST_NOD = 50, 40  # degrees
MOST_OUT_OF_FRAME = 0.1  # of the points below the forehead


def trace(data: bytes) -> Tracing:
    return trace_portrait(portrait_in(data), shipped())


def portrait_in(data: bytes) -> Portrait:
    """The photo's subject, if they can be traced."""
    photo = Photo(data)
    portrait = take_portrait(photo, find_face(photo))
    points = portrait.in_photo(portrait.points)
    pose = pose_of(portrait.points, shipped().frontal)
    if pose.turn > MOST_TURN:
        raise Refused(Cause.TURNED)
    if pose.nod > MOST_NOD:
        raise Refused(Cause.NODDING)
    if abs(eye_line(points[:, :2] @ [1, 1j])) < LEAST_EYE_DISTANCE:
        raise Refused(Cause.FACE_TOO_SMALL)
    seen = np.delete(points[:, :2], template.FOREHEAD, axis=0)
    if ((seen < 0) | (seen > [photo.width, photo.height])).any(axis=1).mean() > MOST_OUT_OF_FRAME:
        raise Refused(Cause.FACE_OUT_OF_FRAME)
    return portrait


def trace_portrait(portrait: Portrait, refinement: Refinement) -> Tracing:
    points = template.with_forehead(refinement.refine(portrait.grey, portrait.points))
    in_photo = portrait.in_photo(points)
    return Tracing(
        outlines={name: in_photo[outline, :2] for name, outline in layout.OUTLINES.items()},
        points=template.looking_ahead(pose_of(portrait.points, refinement.frontal).undone(points)),
    )
