"""From a photo to a contour. Importing this package is cheap; the first `trace` loads the models."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

# Raised whenever the same photo would give a different contour.
PIPELINE_VERSION = 1


class Ring(TypedDict):
    """A circle around a face. The photo is `width` by `height`, with 100 as its longer side."""

    x: int
    y: int
    radius: int
    width: int
    height: int


@dataclass(frozen=True)
class Tracing:
    outlines: dict[str, NDArray[np.float64]]  # in the full-size photo's pixels, after its EXIF rotation
    points: NDArray[np.float32]  # the contour to store: see `contours.maths.geometry.layout`
    face_taken: Ring | None  # if the photo shows more than one
    pipeline_version: int = PIPELINE_VERSION


def trace(photo: bytes) -> Tracing:
    """Trace the face in a photo, or take a contour file's points, or raise `PhotoRefused`. Thread-safe."""
    from contours.maths.vision.brought import carried_by

    if carried := carried_by(photo):
        return Tracing({}, carried.points, None, carried.pipeline_version)
    try:
        from contours.maths.vision import pipeline
    except ImportError as error:
        if "libGL" in str(error):
            error.add_note("MediaPipe's OpenCV needs libGL. On Debian: apt install libgl1 libglib2.0-0")
        raise
    return pipeline.trace(photo)
