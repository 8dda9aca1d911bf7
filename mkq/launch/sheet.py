"""A picture in the site's own look. The server draws it, as some browsers spoil what a canvas gives back."""

import io
from dataclasses import dataclass
from functools import lru_cache
from typing import Self
from unicodedata import normalize

from django.conf import settings
from django.utils.translation import gettext as _
from font_source_serif_pro import font_files_otf
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from contours.maths.geometry import drawing, layout
from contours.maths.geometry.looks import Look
from contours.maths.geometry.looks.ink import INK, PAPER
from organiser.logo import encoded, logo_within
from organiser.site import site_settings

SOFT = "#675c53"
SMALLEST_TYPE = 14


@dataclass(frozen=True)
class Brand:
    name: str
    tagline: str
    address: str
    accent: str
    wash: str
    logo_digest: str

    @classmethod
    def current(cls) -> Self:
        organiser = site_settings()
        tagline = organiser.tagline or _("Dating without photos")
        address, light = settings.SITE_URL.partition("://")[2], organiser.palette.light
        return cls(organiser.site_name, tagline, address, light.colour, light.wash, organiser.logo_digest)


class Sheet:
    """Everything is placed by its centre."""

    def __init__(self, size: tuple[int, int], brand: Brand) -> None:
        self.brand, self.picture = brand, Image.new("RGB", size, brand.wash)
        self.pen = ImageDraw.Draw(self.picture)

    def write(
        self,
        text: str,
        at: tuple[int, int],
        *,
        size: int,
        width: int,
        colour: str = INK,
        italic: bool = False,
    ) -> None:
        """One line, set smaller until it fits."""
        text, face = (
            normalize("NFC", text),
            font_files_otf["SourceSerifProIt" if italic else "SourceSerifPro"],
        )
        font = ImageFont.truetype(face, size)
        if (length := font.getlength(text)) > width:
            font = font.font_variant(size=max(SMALLEST_TYPE, int(size * width / length)))
        self.pen.text(at, text, colour, font, anchor="mm")

    def portrait(self, points: NDArray, look: Look, at: tuple[int, int], *, height: int) -> None:
        face = Image.open(io.BytesIO(_drawn(layout.pack(points), look, height))).convert("RGB")
        self._card(face, at, margin=height // 30)

    def logo(self, at: tuple[int, int], *, within: tuple[int, int]) -> None:
        if logo := logo_within(self.brand.logo_digest, within):
            self.picture.paste(logo, (at[0] - logo.width // 2, at[1] - logo.height // 2), logo)

    def _card(self, face: Image.Image, at: tuple[int, int], *, margin: int) -> None:
        left, top = at[0] - face.width // 2, at[1] - face.height // 2
        edges = (left - margin, top - margin, left + face.width + margin, top + face.height + margin)
        self.pen.rounded_rectangle(edges, 2 * margin, PAPER, self.brand.accent, width=3)
        self.picture.paste(face, (left, top))

    def png(self) -> bytes:
        return encoded(self.picture.quantize(256 if self.brand.logo_digest else 48))


@lru_cache(maxsize=32)
def _drawn(packed: bytes, look: Look, height: int) -> bytes:
    return drawing.png(layout.unpack(packed), look, height)
