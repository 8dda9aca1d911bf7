"""One portrait in the many forms in which people have theirs. The tests use these too."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageEnhance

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
    "WEBP": {"method": 0},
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
