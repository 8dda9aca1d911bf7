"""Beards and moustaches, on the standard head. They lie under the features, so the lips always show."""

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.sketch import (
    both,
    curve,
    evenly,
    line,
    lines,
    mirror,
    scatter,
    shape,
    whole,
)
from contours.maths.geometry.looks.strands import DARK, dashes
from contours.maths.geometry.pen import Mark

_CHEEK = curve("112,8 103,56 84,88 52,100")
_UNDER_THE_LIP = whole("0,139 14,140 30,140 47,128 53,108")


def _moustache(tone: float) -> list[Coat]:
    top, bottom = curve("2,80 22,81 46,91 58,114"), curve("58,114 42,104 20,98 0,98")
    mass = shape(top, bottom, mirror(bottom)[::-1], mirror(top)[::-1], "-2,80 0,83 2,80")
    hairs = lines(*both("7,84 10,88 12,94", "19,85 24,89 28,96", "33,89 40,94 45,101"), width=1.3)
    return [Coat([mass], tone), Coat(hairs, DARK.light)]


def _beard(jaw: NDArray) -> Mark:
    return shape(jaw, _CHEEK, _UNDER_THE_LIP[::-1], mirror(_CHEEK)[::-1])


def _hairs(places: NDArray, length: float, width: float) -> list[Mark]:
    """Hairs that grow down, and curve in towards the chin."""
    ways = (330j - places) / abs(330j - places)
    bends = -0.06j * np.sign(places.real)
    return [
        line(place + length * way * np.array([-0.5, -bend, 0.5]), width)
        for place, way, bend in zip(places, ways, bends, strict=True)
    ]


def _soft_cheeks() -> list[Coat]:
    """A beard thins out up the cheeks, and has no hard edge there."""
    hairs = [hair for cheek in both("100,58 84,84 62,95") for hair in _hairs(evenly(cheek, 5), 13, 1.4)]
    return [Coat(lines(*both(_CHEEK), width=13), opacity=0.16), Coat(hairs, 0.66)]


def stubble() -> list[Coat]:
    jaw = whole("0,193 34,187 60,171 85,143 101,102 110,56")
    cheeks = scatter(whole("0,144 32,144 58,124 74,100 94,82 106,56"), jaw, 100)
    lip = scatter(whole("0,82 24,83 48,96"), whole("0,92 24,93 50,102"), 18)
    shadow = _beard(whole("0,198 34,192 60,176 87,148 104,105 114,55 116,20"))
    return [Coat([shadow], opacity=0.05), Coat(dashes(np.append(cheeks, lip), 1.4, 0), 0.62, nib=0.014)]


def moustache() -> list[Coat]:
    return _moustache(DARK.mass)


def goatee() -> list[Coat]:
    chin = whole("0,208 30,201 54,174 62,138 56,104")
    mass = shape(chin, whole("0,140 12,143 24,154 45,140 52,108")[::-1])
    hairs = _hairs(scatter(whole("0,158 24,166 50,148"), whole("0,196 26,190 50,160"), 14), 15, 1.4)
    return [Coat([line(chin, 8)], opacity=0.16), Coat([mass], 0.7), Coat(hairs, DARK.light), *_moustache(0.7)]


def short_beard() -> list[Coat]:
    jaw = whole("0,208 38,201 68,183 94,152 109,107 117,55 116,14")
    places = scatter(
        whole("0,156 34,158 62,134 78,106 104,80"), whole("0,198 42,190 78,162 99,122 110,80"), 22
    )
    hairs = _hairs(places, 12, 1.6)
    return [
        *_soft_cheeks(),
        Coat([_beard(jaw)], 0.52),
        Coat([*hairs, line(jaw, 2.2, (0.6, 0.6))], 0.92),
        *_moustache(0.66),
    ]


def full_beard() -> list[Coat]:
    jaw = whole("0,244 42,235 80,206 106,162 119,108 120,55 116,10")
    places = scatter(
        whole("0,164 34,166 64,140 82,112 106,86"), whole("0,224 46,214 86,176 106,130 112,86"), 20
    )
    hairs = _hairs(places, 34, 1.9)
    return [
        *_soft_cheeks(),
        Coat([_beard(jaw)], DARK.mass),
        Coat([*hairs[::3], line(jaw, 2.4, (0.6, 0.6))]),
        Coat(hairs[1::3] + hairs[2::3], 0.45),
        *_moustache(0.9),
    ]
