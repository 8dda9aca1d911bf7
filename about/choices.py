"""What members look for and the languages that they speak, each stored as the bits of one integer.

A bit is a place in its list, so a list only ever grows at its end, and to 63 entries at most.
"""

from collections.abc import Collection, Iterable

from django.db import models
from django.utils.translation import gettext_lazy as _


class LookingFor(models.TextChoices):
    RELATIONSHIP = "relationship", _("A relationship")
    CASUAL = "casual", _("Something casual")
    FRIENDS = "friends", _("Friends")
    ANY = "any", _("Open to any")


LANGUAGES = {
    "en": _("English"),
    "de": _("German"),
    "fr": _("French"),
    "es": _("Spanish"),
    "zh": _("Mandarin"),
    "ar": _("Arabic"),
    "hi": _("Hindi"),
    "pt": _("Portuguese"),
    "it": _("Italian"),
    "af": _("Afrikaans"),
    "sq": _("Albanian"),
    "am": _("Amharic"),
    "ase": _("American Sign Language"),
    "bn": _("Bengali"),
    "bfi": _("British Sign Language"),
    "bg": _("Bulgarian"),
    "yue": _("Cantonese"),
    "ca": _("Catalan"),
    "hr": _("Croatian"),
    "cs": _("Czech"),
    "da": _("Danish"),
    "nl": _("Dutch"),
    "et": _("Estonian"),
    "fil": _("Filipino"),
    "fi": _("Finnish"),
    "el": _("Greek"),
    "gu": _("Gujarati"),
    "ha": _("Hausa"),
    "he": _("Hebrew"),
    "hu": _("Hungarian"),
    "id": _("Indonesian"),
    "ja": _("Japanese"),
    "ko": _("Korean"),
    "ku": _("Kurdish"),
    "lv": _("Latvian"),
    "lt": _("Lithuanian"),
    "ms": _("Malay"),
    "mr": _("Marathi"),
    "ne": _("Nepali"),
    "no": _("Norwegian"),
    "fa": _("Persian"),
    "pl": _("Polish"),
    "pa": _("Punjabi"),
    "ro": _("Romanian"),
    "ru": _("Russian"),
    "sr": _("Serbian"),
    "sk": _("Slovak"),
    "sl": _("Slovenian"),
    "sw": _("Swahili"),
    "sv": _("Swedish"),
    "ta": _("Tamil"),
    "te": _("Telugu"),
    "th": _("Thai"),
    "tr": _("Turkish"),
    "uk": _("Ukrainian"),
    "ur": _("Urdu"),
    "vi": _("Vietnamese"),
    "cy": _("Welsh"),
    "yo": _("Yoruba"),
    "zu": _("Zulu"),
}


def to_bits(chosen: Collection[str], offered: Iterable[str]) -> int:
    return sum(1 << place for place, value in enumerate(offered) if value in chosen)


def from_bits(bits: int, offered: Iterable[str]) -> list[str]:
    return [value for place, value in enumerate(offered) if bits >> place & 1]
