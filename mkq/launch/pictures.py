"""The story that a member shares, and the preview of the site's link."""

from functools import cache, lru_cache

import numpy as np
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from contours.maths.geometry.looks import CARD_LOOKS, Look
from contours.maths.geometry.shape_model import shipped
from matching.tastes.your_type import Type
from members.models import Gender
from mkq.launch.sheet import SOFT, Brand, Sheet

STORY, PREVIEW = (1080, 1920), (1200, 630)
MOST_TRAITS = 3

Portrait = tuple[NDArray, Look]


@cache
def parade() -> list[Portrait]:
    """From the shipped models, which know nothing of this site's members."""
    rng = np.random.default_rng(7)
    looks = [
        Look("wavy"),
        Look("short_coils", "short_beard"),
        Look("box_braids"),
        Look("quiff", glasses="round"),
    ]
    genders = [Gender.WOMAN, Gender.MAN] * 2
    return [(shipped(gender).sample(1, rng)[0], look) for gender, look in zip(genders, looks, strict=True)]


def story(type_: Type, own: Portrait | None) -> bytes:
    """Apps lay their own buttons over the top and the bottom of a story, so those stay empty."""
    brand, middle, width = Brand.current(), STORY[0] // 2, 920
    sheet, ideal = Sheet(STORY, brand), (type_.ideal, CARD_LOOKS[type_.gender])
    sheet.write(_("Me and my type") if own else _("My type"), (middle, 270), size=124, width=width)
    if own:
        for portrait, caption, x in [(own, _("Me"), 285), (ideal, _("My type"), 795)]:
            sheet.portrait(*portrait, (x, 720), height=540)
            sheet.write(caption, (x, 1060), size=48, width=440, colour=SOFT, italic=True)
    else:
        sheet.portrait(*ideal, (middle, 760), height=700)
    traits = (type_.likes or type_.first_reading)[:MOST_TRAITS]
    heading = _("What I respond to") if type_.likes else _("A tentative first reading")
    sheet.write(heading if traits else _("A first guess"), (middle, 1200), size=42, width=width, colour=SOFT)
    for line, trait in enumerate(traits):
        at = (middle, 1275 + 76 * line)
        sheet.write(capfirst(trait) or "", at, size=66, width=width, colour=brand.accent, italic=True)
    sheet.logo((middle, 1535), within=(400, 90))
    sheet.write(brand.name, (middle, 1630), size=64, width=width)
    sheet.write(brand.address, (middle, 1700), size=46, width=width, colour=brand.accent)
    return sheet.png()


@lru_cache(maxsize=8)
def link_preview(brand: Brand) -> bytes:
    sheet, middle, width = Sheet(PREVIEW, brand), PREVIEW[0] // 2, 1080
    for place, portrait in enumerate(parade()):
        sheet.portrait(*portrait, (middle + 260 * place - 390, 190), height=270)
    sheet.logo((middle, 385), within=(300, 64))
    sheet.write(brand.name, (middle, 470 if brand.logo_digest else 440), size=88, width=width)
    sheet.write(brand.tagline, (middle, 555), size=46, width=width, colour=brand.accent, italic=True)
    return sheet.png()
