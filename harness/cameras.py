"""Simulates a nearer camera: a studio photo is warped by its own mesh's depth, as a pinhole would see it."""

import io

import numpy as np
from PIL import Image
from scipy.interpolate import RBFInterpolator
from scipy.ndimage import map_coordinates

from contours.maths.geometry import layout
from contours.maths.vision.pipeline import close_up_in

ARMS_LENGTH = 8  # in distances between the eyes: about 50 cm
NODES = 60  # along each side of the grid on which the warp is worked out


def at_arms_length(photo: bytes) -> bytes:
    close_up = close_up_in(photo)
    places = close_up.in_photo(close_up.points)[:, :2]
    left, right = (close_up.points[eye].mean(axis=0) for eye in (layout.LEFT_EYE, layout.RIGHT_EYE))
    depth = (close_up.points[:, 2] - (left[2] + right[2]) / 2) / np.linalg.norm(left - right)
    centre = places[np.r_[layout.LEFT_EYE, layout.RIGHT_EYE]].mean(axis=0)
    moved = centre + (places - centre) / (1 + depth / ARMS_LENGTH)[:, None]

    image = Image.open(io.BytesIO(photo)).convert("RGB")
    nodes = np.stack(np.meshgrid(*(np.linspace(0, side, NODES) for side in image.size)), axis=-1)
    back = RBFInterpolator(moved, places - moved, smoothing=50)(nodes.reshape(-1, 2)).astype(np.float32)
    across, down = (Image.fromarray(way.reshape(NODES, NODES)).resize(image.size) for way in back.T)
    sources = np.mgrid[: image.height, : image.width] + np.array([down, across])
    bands = [map_coordinates(np.asarray(band), sources, order=1, mode="nearest") for band in image.split()]
    warped = io.BytesIO()
    Image.fromarray(np.stack(bands, axis=-1)).save(warped, "JPEG", quality=92)
    return warped.getvalue()
