"""From an image file's bytes to RGB pixels, within bounded memory."""

import io
import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import cv2
import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from contours.maths.vision.refusals import MAX_BYTES, MAX_PIXELS, Cause, PhotoRefused

pillow_heif.register_heif_opener()
Image.init()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS

# Pillow knows dozens more, some by starting other programs. JPEG includes the multi-picture MPO.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP")
# A progressive JPEG has about ten scans, and each costs a pass over the whole image.
MAX_SCANS = 1000
# Pillow walks a file's parts in Python, with a few reads for each. A real photo takes some thousands.
MAX_READS = 200_000
# It also joins EXIF segments by copying all so far. A camera writes one for each picture in the file.
MAX_EXIF_SEGMENTS = 64
# Some rare kinds of file take 16 bytes a pixel to decode, where others take up to 10.
MAX_DEEP_PIXELS = 64_000_000
MAX_SIDE = 65_535  # JPEG's own limit
_OPENCV_SIDE = 32_766  # the longest that it can warp
STRIP = 256  # rows converted at a time, so that a large image is never copied whole

# The largest photos take a gigabyte while they are decoded, so threads take turns.
_decoding = threading.Lock()


@dataclass(frozen=True)
class Decoded:
    pixels: NDArray[np.uint8]  # RGB, the way up that the file stores them
    shrink: int  # how many of the file's pixels lie along the side of one of these
    size: tuple[int, int]  # the file's own width and height
    orientation: int  # its EXIF tag
    could_be_finer: bool


class _FewParts(io.BytesIO):
    reads_left: float = MAX_READS

    def read(self, size: int | None = -1, /) -> bytes:
        self.reads_left -= 1
        if self.reads_left < 0:
            raise PhotoRefused(Cause.CUT_OFF)
        return super().read(size)


def decode(photo: bytes, shrink_for: Callable[[tuple[int, int]], int], *, most_pixels: int) -> Decoded:
    """Decode a photo to at most `most_pixels`, or raise `PhotoRefused`.

    A JPEG decodes several times faster when shrunk, so it is shrunk by `shrink_for(size)`, a power of two.
    """
    if not photo:
        raise PhotoRefused(Cause.EMPTY)
    if len(photo) > MAX_BYTES:
        raise PhotoRefused(Cause.TOO_MANY_BYTES)
    if photo.count(b"Exif\0\0") > MAX_EXIF_SEGMENTS:
        raise PhotoRefused(Cause.CUT_OFF)
    file = _FewParts(photo)
    with _failures_as_refusals(photo), Image.open(file, formats=FORMATS) as image:
        if image.format == "BMP":  # whose runs of pixels are read a byte at a time
            file.reads_left = math.inf
        width, height = size = image.size
        limit = MAX_DEEP_PIXELS if _is_deep(image, photo) else MAX_PIXELS
        if width * height > limit or max(size) > MAX_SIDE:
            raise PhotoRefused(Cause.TOO_MANY_PIXELS)
        if image.info.get("progressive") and photo.count(b"\xff\xda") > MAX_SCANS:
            raise PhotoRefused(Cause.CUT_OFF)
        excess = max(1, math.sqrt(width * height / most_pixels), max(size) / _OPENCV_SIDE)
        least = 2 ** math.ceil(math.log2(excess))
        with _decoding:
            if image.format in ("JPEG", "MPO"):
                pixels, shrink = _jpeg(image, max(least, shrink_for(size)))
            elif image.format == "WEBP" and width * height > MAX_DEEP_PIXELS:
                pixels, shrink = _large_webp(photo, least), least
            else:
                pixels, shrink = _in_strips(image, least), least
            return Decoded(pixels, shrink, size, _orientation(image), shrink > least)


@contextmanager
def _failures_as_refusals(photo: bytes) -> Iterator[None]:
    # No cause is chained, because a decoder's message may quote the file.
    try:
        yield
    except (PhotoRefused, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise PhotoRefused(Cause.TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        starts_well = any(
            accepts and accepts(photo[:16]) for _, accepts in map(Image.OPEN.__getitem__, FORMATS)
        )
        raise PhotoRefused(Cause.CUT_OFF if starts_well else Cause.NOT_AN_IMAGE) from None
    except Exception:  # the decoders raise half a dozen kinds on damaged files
        raise PhotoRefused(Cause.CUT_OFF) from None


def _is_deep(image: Image.Image, photo: bytes) -> bool:
    if image.format == "WEBP":
        return getattr(image, "is_animated", False)
    if image.format == "HEIF":
        return image.has_transparency_data or image.info["bit_depth"] > 8
    if image.format == "AVIF":
        flags = photo[photo.index(b"av1C") + 6]  # Pillow does not pass these on
        high_bit_depth, subsampled = flags & 0x40, flags & 0x08
        return image.has_transparency_data or bool(high_bit_depth) or not subsampled
    return False


def _orientation(image: Image.Image) -> int:
    with suppress(Exception):  # broken metadata is no reason to refuse good pixels
        if (tag := image.getexif().get(ExifTags.Base.Orientation, 1)) in range(1, 9):
            return int(tag)
    return 1


def _jpeg(image: Image.Image, shrink: int) -> tuple[NDArray[np.uint8], int]:
    width, height = image.size
    drafted = image.draft("RGB", (max(1, width // shrink), max(1, height // shrink)))
    return _rgb(image), round(width / drafted[1][2]) if drafted else 1


def _large_webp(photo: bytes, shrink: int) -> NDArray[np.uint8]:
    """Pillow holds four copies of a WebP's pixels at once; OpenCV holds one."""
    pixels = cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_UNCHANGED)
    pixels = cv2.resize(pixels, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    order = cv2.COLOR_BGRA2RGBA if pixels.shape[2] == 4 else cv2.COLOR_BGR2RGB
    return _rgb(Image.fromarray(cv2.cvtColor(pixels, order)))


def _in_strips(image: Image.Image, shrink: int) -> NDArray[np.uint8]:
    image.load()
    width, height = image.size
    pixels = np.empty((math.ceil(height / shrink), math.ceil(width / shrink), 3), dtype=np.uint8)
    for top in range(0, height, STRIP):
        strip = image.crop((0, top, width, min(top + STRIP, height)))
        pixels[top // shrink : (top + STRIP) // shrink] = _rgb(strip, shrink)
    return pixels


def _rgb(image: Image.Image, shrink: int = 1) -> NDArray[np.uint8]:
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode != "RGB":
        image = image.convert("RGB")
    return np.asarray(image.reduce(shrink) if shrink > 1 else image)
