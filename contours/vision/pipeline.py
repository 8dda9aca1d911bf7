"""The steps from a photo's bytes to its contour."""

import io

import cv2
import numpy as np
from PIL import Image, ImageOps

from contours.geometry import layout
from contours.vision import Tracing, networks, template
from contours.vision.refusals import Cause, Refused


def trace(photo: bytes) -> Tracing:
    try:
        image = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(photo))).convert("RGB"))
    except OSError:
        raise Refused(Cause.NOT_AN_IMAGE) from None
    faces = networks.detect(image)
    if not faces:
        raise Refused(Cause.NO_FACE)
    face = max(faces, key=lambda face: face.size)
    centre, side = face.centre, 1.5 * face.size * face.across / abs(face.across)
    for _ in range(2):
        step, corner = side / 384, centre - side * (0.5 + 0.5j)
        warp = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
        mesh = networks.mesh(cv2.warpAffine(image, warp, (384, 384), flags=cv2.WARP_INVERSE_MAP | 1))
        if mesh is None:
            raise Refused(Cause.NO_FACE)
        z = corner + side * (mesh[:, 0] + 1j * mesh[:, 1])
        mesh = np.column_stack([z.real, z.imag, mesh[:, 2] * abs(side)])
        centre, side = (z[10] + z[152]) / 2, 1.5 * (z[152] - z[10]) / 1j
    points = template.with_forehead(template.from_mesh(mesh))
    across = points[layout.LEFT_EYE].mean(axis=0) - points[layout.RIGHT_EYE].mean(axis=0)
    across /= np.linalg.norm(across)
    down = mesh[152] - mesh[10]
    down -= across * (down @ across)
    frontal = points @ np.column_stack([across, down / np.linalg.norm(down)])
    return Tracing(
        {name: points[part, :2] for name, part in layout.OUTLINES.items()}, layout.normalise(frontal)
    )
