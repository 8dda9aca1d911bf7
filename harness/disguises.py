"""Makes studio portraits look like the photos that people really have.

Every function takes a grey portrait as floats from 0 to 255, and its outline as complex points.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry import layout
from contours.maths.vision.refinement import eye_line


def disguise(grey: NDArray, points: NDArray, rng: np.random.Generator) -> tuple[NDArray[np.uint8], NDArray]:
    """A changed portrait, and for each pixel how fully it was covered by hair, from 0 to 1."""
    image, covered = grey.astype(np.float32), np.zeros(grey.shape, dtype=np.float32)
    if rng.random() < 0.3:
        image = _paler_brows(image, points, rng)
    if rng.random() < 0.5:
        image = _other_background(image, points, rng)
    if rng.random() < 0.3:
        image = glasses(image, points, rng)
    for hair, chance in ((fringe, 0.2), (beard, 0.12)):
        if rng.random() < chance:
            cover = hair(grey.shape, points, rng)
            image, covered = under_hair(image, cover, rng), np.maximum(covered, cover)
    return _other_camera(image, rng), covered


def glasses(image: NDArray, points: NDArray, rng: np.random.Generator) -> NDArray:
    unit = abs(eye_line(points))
    wave = np.exp(1j * np.linspace(0, 2 * np.pi, 48))
    roundness, width, height = rng.uniform([0.45, 0.36, 0.22], [1, 0.46, 0.36])
    x, y = (np.sign(side) * abs(side) ** roundness for side in (wave.real, wave.imag))
    lens = unit * (width * x + 1j * (height * y + rng.uniform(0, 0.12)))
    left, right = (points[eye].mean() + lens for eye in (layout.LEFT_EYE, layout.RIGHT_EYE))
    temples = points[[layout.LANDMARKS["left_temple"], layout.LANDMARKS["right_temple"]]]
    lines = [
        left,
        right,
        np.r_[left[26], right[45]],
        np.r_[left[45], temples[0]],
        np.r_[right[26], temples[1]],
    ]
    frame = np.zeros(image.shape, dtype=np.uint8)
    cv2.polylines(
        frame, [_pixels(line) for line in lines], False, [255], int(rng.integers(1, 7)), cv2.LINE_AA
    )
    return _blend(image, rng.choice([15, 30, 60, 200]), frame / np.float32(255))


def fringe(shape: tuple[int, ...], points: NDArray, rng: np.random.Generator) -> NDArray:
    brows = np.r_[points[layout.LEFT_BROW], points[layout.RIGHT_BROW]].mean()
    x, y = np.arange(shape[1]), np.arange(shape[0])[:, None]
    strands = _noise((1, shape[1]), 3, rng) * rng.uniform(0.5, 5)
    hem = brows.imag + rng.uniform(-14, 12) + rng.normal(0, 0.2) * (x - brows.real) + strands
    return np.clip((hem - y) / rng.uniform(2, 8), 0, 1).astype(np.float32)


def beard(shape: tuple[int, ...], points: NDArray, rng: np.random.Generator) -> NDArray:
    mouth = points[layout.MOUTH].mean()
    jaw = points[layout.FACE][10:27]
    jaw = mouth + (jaw - mouth) * rng.uniform(1.05, 1.3)
    region = _inside(shape, np.r_[jaw, points[layout.LANDMARKS["nose_base"]] + 4j], 3)
    return region * (1 - _inside(shape, points[layout.MOUTH], 1.5))


def under_hair(image: NDArray, cover: NDArray, rng: np.random.Generator) -> NDArray:
    strands = _noise(image.shape, 2, rng, stretch=rng.uniform(1, 12))
    return _blend(image, rng.uniform(15, 120) * np.exp(0.25 * strands), cover)


def _paler_brows(image: NDArray, points: NDArray, rng: np.random.Generator) -> NDArray:
    bare = cv2.blur(cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((25, 9), dtype=np.uint8)), (5, 5))
    brows = sum(_inside(image.shape, points[brow], 3) for brow in (layout.LEFT_BROW, layout.RIGHT_BROW))
    return _blend(image, bare, np.minimum(2.5 * brows, 1) * rng.uniform(0.3, 0.75))


def _other_background(image: NDArray, points: NDArray, rng: np.random.Generator) -> NDArray:
    face = points[layout.FACE]
    keep = _inside(image.shape, face, 1)
    keep[: int(face[6].imag)] = 1
    neck = face[[int(rng.integers(12, 15)), -int(rng.integers(12, 15))]]
    keep = np.maximum(keep, _inside(image.shape, np.r_[neck, neck[::-1] + 200j], 1))
    scene = rng.uniform(10, 200) * np.exp(rng.uniform(0, 0.6) * _noise(image.shape, rng.uniform(4, 60), rng))
    return _blend(scene, image, keep)


def _other_camera(image: NDArray, rng: np.random.Generator) -> NDArray[np.uint8]:
    light = np.exp(rng.uniform(0, 0.3) * _noise(image.shape, rng.uniform(40, 160), rng) + rng.normal(0, 0.1))
    image = 220 * (image * light / 220) ** np.exp(rng.normal(0, 0.25))
    image += rng.uniform(-0.5, 1) * (image - cv2.GaussianBlur(image, (0, 0), 1.5))
    scale = min(1, rng.uniform(0.35, 1.4))
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    noisy = np.clip(small + rng.exponential(1.5) * rng.standard_normal(small.shape, np.float32), 0, 255)
    _, jpeg = cv2.imencode(
        ".jpg", noisy.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 98))]
    )
    return np.asarray(cv2.resize(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), image.shape[::-1]), dtype=np.uint8)


def _noise(shape: tuple[int, ...], grain: float, rng: np.random.Generator, stretch: float = 1) -> NDArray:
    coarse = rng.standard_normal((int(shape[0] / grain / stretch) + 1, int(shape[1] / grain) + 1), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _inside(shape: tuple[int, ...], polygon: NDArray, softness: float) -> NDArray:
    mask = cv2.fillPoly(np.zeros(shape, dtype=np.float32), [_pixels(polygon)], [1])
    return cv2.GaussianBlur(mask, (0, 0), softness)


def _pixels(points: NDArray) -> NDArray[np.int32]:
    return np.column_stack([points.real, points.imag]).astype(np.int32)


def _blend(below: NDArray, above: NDArray | float, cover: NDArray) -> NDArray:
    return (below + cover * (above - below)).astype(np.float32)
