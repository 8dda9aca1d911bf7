"""One portrait in the many forms in which people have theirs. The tests use these too."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageEnhance
from scipy.spatial import Delaunay
from scipy.spatial.transform import Rotation

from contours.maths.geometry import layout
from contours.maths.vision import networks, template
from contours.maths.vision.photo import Photo
from contours.maths.vision.pipeline import close_up_in

pillow_heif.register_heif_opener()

# What a camera does to the pixels before it writes each EXIF orientation.
_STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
_OPTIONS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 1},
    "WEBP": {"method": 2},
    "AVIF": {"speed": 10},
    "HEIF": {"quality": 60, "enc_params": {"preset": "ultrafast"}},
}


def encoded(image: Image.Image, kind: str = "JPEG", **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **{"quality": 90} | _OPTIONS.get(kind, {}) | options)
    return file.getvalue()


def tagged(image: Image.Image, orientation: int, kind: str = "JPEG") -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = image.transpose(_STORED[orientation]) if orientation in _STORED else image
    return encoded(stored, kind, exif=exif.tobytes())


def scaled(image: Image.Image, factor: float) -> Image.Image:
    return image.resize((round(image.width * factor), round(image.height * factor)), Image.Resampling.LANCZOS)


def in_a_scene(image: Image.Image, wider: float) -> Image.Image:
    scene = Image.new("RGB", (round(wider * image.width), round(1.3 * wider * image.height)), "slategray")
    scene.paste(image, (round(0.4 * (wider - 1) * image.width), round(0.2 * (wider - 1) * image.height)))
    return scene


def with_another(image: Image.Image, share: float) -> Image.Image:
    """Beside a mirrored copy, of a share of the size."""
    other = scaled(image, share).transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    pair = Image.new("RGB", (image.width + other.width, image.height), "slategray")
    pair.paste(image)
    pair.paste(other, (image.width, 0))
    return pair


def turned(image: Image.Image, *, aside: float = 0, down: float = 0) -> Image.Image:
    """A frontal portrait wrapped on its own mesh, and seen after the head turns by so many degrees."""
    photo = Photo(encoded(image))
    square = close_up_in(encoded(image)).square
    pixels = photo.cut(square, 512)
    mesh = 512 * networks.meshes(pixels)[0].vertices[:468]
    # A ring further out and back carries the hair and ears along.
    rim = mesh[template.VERTICES[layout.FACE]]
    mesh = np.vstack([mesh, rim + 0.25 * (rim - rim.mean(axis=0)) * [1, 1, 0] + [0, 0, 60]])
    rotation = Rotation.from_euler("yx", [aside, down], degrees=True)
    moved = rotation.apply(mesh - mesh.mean(axis=0)) + mesh.mean(axis=0)
    source = np.zeros((512, 512, 2), dtype=np.float32)
    grid = np.dstack([*np.meshgrid(np.arange(512), np.arange(512)), np.ones((512, 512))])
    for triangle in sorted(Delaunay(mesh[:, :2]).simplices, key=lambda corners: -moved[corners, 2].mean()):
        corners = moved[triangle, :2]
        x, y, width, height = cv2.boundingRect(np.clip(corners, 0, 510).astype(np.float32))
        mask = np.zeros((height + 1, width + 1), dtype=np.uint8)
        cv2.fillConvexPoly(mask, (corners - [x, y]).round().astype(np.int32), [1])
        back = np.linalg.lstsq(np.c_[corners, np.ones(3)], mesh[triangle, :2], rcond=None)[0]
        box = np.s_[y : y + height + 1, x : x + width + 1]
        source[box][mask > 0] = grid[box][mask > 0] @ back
    return Image.fromarray(cv2.remap(pixels, source[..., 0], source[..., 1], cv2.INTER_LINEAR))


def _transparent(image: Image.Image) -> bytes:
    """With another face in the margin, which is wholly transparent."""
    pair = with_another(image, 1).convert("RGBA")
    alpha = Image.new("L", pair.size)
    alpha.paste(255, (0, 0, *image.size))
    pair.putalpha(alpha)
    return encoded(pair, "PNG")


VARIANTS: dict[str, Callable[[Image.Image], bytes]] = {
    "progressive": partial(encoded, progressive=True),
    "cmyk": lambda image: encoded(image.convert("CMYK")),
    "grey": lambda image: encoded(image.convert("L")),
    "mpo": lambda image: encoded(image, "MPO", save_all=True, append_images=[Image.new("RGB", (64, 64))]),
    "heic": partial(tagged, orientation=6, kind="HEIF"),
    "avif": partial(tagged, orientation=6, kind="AVIF"),
    "webp": partial(tagged, orientation=6, kind="WEBP"),
    "png_transparent": _transparent,
    "png_palette": lambda image: encoded(image.quantize(), "PNG"),
    "png_16_bit": lambda image: encoded(
        Image.fromarray(np.array(image.convert("L"), np.uint16) * 257), "PNG"
    ),
    **{f"exif_{tag}": partial(tagged, orientation=tag) for tag in range(1, 9)},
    "sideways_left": lambda image: encoded(image.rotate(90, expand=True)),
    "sideways_right": lambda image: encoded(image.rotate(-90, expand=True)),
    "upside_down": lambda image: encoded(image.rotate(180)),
    "tilted": lambda image: encoded(image.rotate(40, Image.Resampling.BICUBIC, expand=True)),
    "dim": lambda image: encoded(ImageEnhance.Brightness(image).enhance(0.2)),
    "half_length": lambda image: encoded(in_a_scene(image, 4)),
    "bystander": lambda image: encoded(with_another(image, 0.45)),
}
