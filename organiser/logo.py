"""The organiser's logo. Only its pixels are kept, so nothing else in the file can reach a browser."""

import io
from functools import lru_cache
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from organiser.colours import LIGHT
from organiser.models import Logo, SiteSettings

FORMATS = ["PNG", "JPEG", "WEBP", "GIF"]
MOST_BYTES, MOST_PIXELS = 5 * 2**20, 25_000_000
KEPT_SIZE, PAGE_SIZE = (768, 512), (288, 96)
ICON_SIDE = 512
ICON_LOGO = 288  # a square this wide fits the circle that no launcher cuts into


def read_logo(upload: File) -> bytes:
    """As a PNG of a bounded size."""
    too_large = ValidationError(_("That picture is too large. Use one of up to 5 MB and 25 megapixels."))
    if upload.size > MOST_BYTES:
        raise too_large
    try:
        opened = Image.open(upload, formats=FORMATS)
        if opened.width * opened.height > MOST_PIXELS:
            raise too_large
        picture = ImageOps.exif_transpose(opened)
        if picture.mode == "I;16":  # converting would clip it to white
            picture = picture.point(lambda value: value / 256)
        picture = picture.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        message = _("Use a PNG, JPEG, WebP or GIF picture. Export an SVG or a PDF as PNG first.")
        raise ValidationError(message) from None
    picture.thumbnail(KEPT_SIZE)
    return encoded(Image.frombytes("RGBA", picture.size, picture.tobytes()))


def replace_logo(*, settings: SiteSettings, png: bytes) -> None:
    """With no bytes, remove it. Save the settings in the same transaction."""
    Logo.objects.all().delete()
    settings.logo_digest = sha256(png).hexdigest()[:16] if png else ""
    if png:
        Logo.objects.create(digest=settings.logo_digest, png=png)


def logo_within(digest: str, size: tuple[int, int]) -> Image.Image | None:
    logo = Logo.objects.filter(digest=digest).first() if digest else None
    if logo is None:
        return None
    picture = Image.open(io.BytesIO(logo.png))
    scale = min(size[0] / picture.width, size[1] / picture.height)
    fitted = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(fitted, Image.Resampling.LANCZOS)


@lru_cache(maxsize=2)
def for_pages(digest: str) -> bytes:
    return encoded(_required(digest, PAGE_SIZE), "WEBP")


@lru_cache(maxsize=2)
def app_icon(digest: str) -> bytes:
    logo = _required(digest, (ICON_LOGO, ICON_LOGO))
    icon = Image.new("RGB", (ICON_SIDE, ICON_SIDE), LIGHT.paper)
    icon.paste(logo, ((ICON_SIDE - logo.width) // 2, (ICON_SIDE - logo.height) // 2), logo)
    return encoded(icon)


def _required(digest: str, size: tuple[int, int]) -> Image.Image:
    if (logo := logo_within(digest, size)) is None:
        raise Logo.DoesNotExist
    return logo


def encoded(picture: Image.Image, kind: str = "PNG") -> bytes:
    stream = io.BytesIO()
    picture.save(stream, kind)
    return stream.getvalue()
