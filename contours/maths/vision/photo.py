"""A photo, from which squares are cut at any place, angle and size.

Places are complex numbers x + iy, in the full-size photo's pixels after its EXIF rotation.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from contours.maths.vision.decoding import decode

FIRST_LOOK = 900  # a long side of this many pixels shows a selfie's face in all the detail that is used
MOST_PIXELS = 32_000_000
MOST_STRETCH = 1.35  # how far pixels may be enlarged before finer ones are fetched

# For each EXIF orientation, the stored image's axes in terms of the displayed one's.
_AXES = {
    1: [[1, 0], [0, 1]],
    2: [[-1, 0], [0, 1]],
    3: [[-1, 0], [0, -1]],
    4: [[1, 0], [0, -1]],
    5: [[0, 1], [1, 0]],
    6: [[0, 1], [-1, 0]],
    7: [[0, -1], [-1, 0]],
    8: [[0, -1], [1, 0]],
}


@dataclass(frozen=True)
class Square:
    centre: complex
    side: complex  # its top edge, from left to right, which gives both size and angle

    def place(self, shares: NDArray) -> NDArray:
        """From points (..., 2 or 3) in shares of this square's side to the photo's pixels."""
        z = self.centre + self.side * (shares[..., 0] - 0.5 + 1j * (shares[..., 1] - 0.5))
        return np.concatenate([z.real[..., None], z.imag[..., None], shares[..., 2:] * abs(self.side)], -1)


class Photo:
    """Decodes no more detail than the squares asked of it need. Raises `Refused` for a bad file."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._decoded = decode(
            data, lambda size: _power_of_two(max(size) / FIRST_LOOK), most_pixels=MOST_PIXELS
        )
        self._levels = {self._decoded.shrink: self._decoded.pixels}
        self._axes = np.array(_AXES[self._decoded.orientation])
        self.width, self.height = (int(side) for side in abs(self._axes) @ self._decoded.size)
        self.centre = complex(self.width, self.height) / 2

    def cut(self, square: Square, size: int) -> NDArray[np.uint8]:
        """The RGB pixels (size, size, 3) of a square. Beyond the photo's edge, the edge repeats."""
        step = square.side / size
        shrink, pixels = self._level(_power_of_two(abs(step) * MOST_STRETCH))
        # OpenCV counts from the middle of the first pixel, in both images.
        first = square.centre + (step - square.side) * (0.5 + 0.5j) - self.centre
        warp = self._axes @ [[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]]
        warp[:, 2] += np.divide(self._decoded.size, 2) - shrink / 2
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        cut = cv2.warpAffine(
            pixels, warp / shrink, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
        return np.asarray(cut, dtype=np.uint8)

    def _level(self, shrink: int) -> tuple[int, NDArray]:
        """The pixels shrunk by a power of two, or as near to it as there are."""
        if shrink < self._decoded.shrink and self._decoded.could_be_finer:
            self._decoded = decode(self._data, lambda size: shrink, most_pixels=MOST_PIXELS)
            self._levels[self._decoded.shrink] = self._decoded.pixels
        level = max((level for level in self._levels if level <= shrink), default=self._decoded.shrink)
        while level < shrink and min(self._levels[level].shape[:2]) > 1:
            halved = cv2.resize(self._levels[level], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            level *= 2
            self._levels[level] = np.asarray(halved, dtype=np.uint8)
        return level, self._levels[level]


def exposed(image: NDArray[np.uint8], *, margin: float = 0.0) -> NDArray[np.uint8]:
    """Scale the brightness so that the highlights inside a margin are always equally bright."""
    edge = int(margin * len(image))
    inside = image[edge : len(image) - edge : 4, edge : len(image) - edge : 4]
    highlights = np.searchsorted(np.bincount(inside.ravel()).cumsum(), 0.98 * inside.size)
    return np.asarray(cv2.convertScaleAbs(image, alpha=225 / max(int(highlights), 8)), dtype=np.uint8)


def _power_of_two(at_most: float) -> int:
    return 2 ** max(0, math.floor(math.log2(at_most)))
