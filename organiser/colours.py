"""The organiser's accent colour, made lighter or darker until text in it can be read (WCAG 2.2, AA)."""

import colorsys
from dataclasses import dataclass
from functools import lru_cache

from PIL.ImageColor import getrgb

CONTRAST = 4.5


@dataclass(frozen=True)
class Theme:
    """As in site.css. Of its plain backgrounds, an accent is hardest to read on `sunk`."""

    paper: str
    sunk: str
    wash: tuple[float, float]  # the tinted background's lightness, and its share of the accent's saturation
    last_resort: str


@dataclass(frozen=True)
class Accent:
    colour: str
    wash: str


@dataclass(frozen=True)
class Palette:
    light: Accent
    dark: Accent


LIGHT, DARK = (
    Theme("#faf5ec", "#f1e9db", (0.93, 0.7), "#000000"),
    Theme("#191512", "#2d2621", (0.15, 0.35), "#ffffff"),
)
USUAL = Palette(Accent("#b03d25", "#f7e5da"), Accent("#f2957a", "#36221b"))


@lru_cache(maxsize=16)
def palette_of(chosen: str) -> Palette:
    return Palette(_readable(chosen, LIGHT), _readable(chosen, DARK)) if chosen else USUAL


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(chosen: str, theme: Theme) -> Accent:
    """The nearest shade of the same hue that will do."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(chosen))
    end = _luminance(theme.last_resort)
    wash = colorsys.hls_to_rgb(hue, theme.wash[0], theme.wash[1] * saturation)
    for step in range(101):
        shade = colorsys.hls_to_rgb(hue, lightness + (end - lightness) * step / 100, saturation)
        accent = Accent(_hex(*shade), _hex(*wash))
        if all(contrast(accent.colour, behind) >= CONTRAST for behind in (theme.sunk, accent.wash)):
            break
    return accent


def _luminance(colour: str) -> float:
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in getrgb(colour)]


def _hex(*channels: float) -> str:
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
