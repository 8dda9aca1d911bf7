"""Curls, coils, braids and locs."""

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.looks import strands
from contours.maths.geometry.looks.body import Hair
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.short_hair import clipped
from contours.maths.geometry.looks.sketch import (
    between,
    both,
    bumps,
    curve,
    line,
    mirror,
    part,
    scatter,
    shape,
    whole,
)
from contours.maths.geometry.looks.strands import DARK, DEPTH, braids, cast_shadow, curls, dashes


def short_curls() -> Hair:
    outer = whole("0,-210 66,-197 116,-152 135,-86 122,-14")
    inner = whole("0,-102 44,-103 84,-90 104,-52 113,-12")
    mass = shape(*bumps(outer, 21, 0.27), *bumps(inner[::-1], 12, 0.3))
    places = scatter(between(inner, outer, 0.1), between(inner, outer, 0.9), 54)
    return Hair(
        [
            cast_shadow(inner + 6j),
            *clipped(0.6),
            Coat([mass], DARK.mass, outlined=True),
            *curls(places, 10, 3),
        ]
    )


def _ringlet(course: NDArray, swing: float, turn: int) -> NDArray:
    """A course that swings from side to side at each of its points."""
    ways = np.gradient(course)
    return course + 1j * ways / abs(ways) * swing * (-1) ** (turn + np.arange(len(course)))


def long_curls() -> Hair:
    sides = (
        (
            "-20,-124 36,-110 86,-66 114,10 117,90 106,165 108,240",
            "-26,-196 62,-200 130,-142 164,-50 182,48 188,140 164,218",
        ),
        (
            "-20,-124 -62,-104 -96,-58 -114,15 -117,92 -106,165 -108,240",
            "-26,-196 -88,-184 -138,-124 -164,-40 -180,52 -186,142 -162,220",
        ),
    )
    rng = np.random.default_rng(4)
    masses, ends, ringlets = [], [], []
    for inner, outer in sides:
        way = np.sign(curve(outer)[-1].real)
        masses.append(shape(*bumps(inner, 12, -0.2 * way), *bumps(curve(outer)[::-1], 15, -0.24 * way)))
        for k, share in enumerate(np.linspace(0.14, 0.88, 4)):
            course = between(inner, outer, share)
            for start in np.array([0.04, 0.36, 0.67]) + 0.07 * (k % 2):
                ringlets.append(
                    line(_ringlet(part(course, start, start + 0.26, 7), rng.uniform(3.4, 5), k), 3.2)
                )
            tip = course[-1] + np.linspace(-36j, rng.uniform(30, 42) * 1j, 5)
            ends.append(line(_ringlet(tip, 4.5, int(way > 0)), 17, (1, 0)))
    front = [
        Coat(masses, DARK.mass, edged=True),
        Coat(ends, DARK.mass),
        Coat(ringlets[1::4]),
        Coat(ringlets[::4] + ringlets[2::4] + ringlets[3::4], 0.42),
        Coat([line("-20,-124 -21,-160 -26,-194", 3, (0.6, 0.3))]),
    ]
    return Hair(front, (Coat([shape(whole("0,240 122,226 135,0"))], DEPTH),), hides_ears=True)


def afro() -> Hair:
    outer = whole("0,-244 90,-225 158,-162 182,-70 166,18 116,74")
    inner = whole("0,-116 48,-112 88,-90 105,-44 113,4")
    cap = whole("0,-190 70,-178 118,-130 134,-60 124,-8")
    places = scatter(between(inner, outer, 0.14), between(inner, outer, 0.93), 104)
    clear_of_ears = places[(places.imag < -16) | (abs(places.real) > 146)]
    front = [Coat([shape(cap, *bumps(inner[::-1], 30, 0.14))], DARK.mass), *curls(clear_of_ears, 5.6, 2.2)]
    return Hair(front, (Coat([shape(*bumps(outer, 52, 0.2))], DARK.mass, outlined=True),))


def short_coils() -> Hair:
    outer = whole("0,-204 60,-196 106,-160 123,-108 120,-70")
    hairline = whole("0,-119 44,-118 84,-108")
    mass = shape(
        *bumps(outer, 34, 0.2), "120,-70 104,-84 84,-108", hairline[::-1], "-84,-108 -104,-84 -120,-70"
    )
    places = scatter(whole("0,-128 56,-125 94,-114 110,-92"), outer * 0.95, 56)
    # The sides fade from the coils down to the skin.
    stubble = scatter("94,-90 96,-72 98,-56 109,-16", "118,-78 119,-66 119,-52 117,-16", 24)
    return Hair(
        [
            *clipped(0.46),
            Coat(dashes(np.append(stubble, mirror(stubble)), 1, -200j), DARK.mass, nib=0.018),
            Coat([mass], DARK.mass),
            *curls(places, 4.8, 2),
        ]
    )


def box_braids() -> Hair:
    side = (
        "9,-130 48,-112 88,-62 112,15 117,105 110,195 112,270",
        "9,-148 56,-134 101,-82 127,0 134,95 131,185 134,254",
        "9,-166 62,-158 113,-104 141,-18 151,82 152,175 156,266",
        "9,-184 68,-182 124,-128 154,-36 167,68 172,160 179,238",
    )
    inner, outer = (np.append(mirror(edge)[-2::-1], curve(edge)[:-1]) for edge in (side[0], side[-1]))
    under = [shape(inner[:6], inner[6:], outer[:5:-1], outer[5::-1])]
    behind = Coat([shape(whole("0,262 130,250 150,120 130,0"))], DEPTH)
    return Hair([Coat(under, 0.74), *braids(both(*side), 15, 11)], (behind,), hides_ears=True)


def locs() -> Hair:
    back = both(
        "60,-176 128,-128 160,-35 168,65 180,160", "100,-100 140,0 146,110 160,212", "100,0 104,120 96,226"
    )
    over = [
        "-18,-182 36,-200 100,-162 138,-76 150,20 162,112",
        "-20,-162 40,-176 94,-136 126,-48 132,60 130,150 140,238",
        "-22,-142 30,-152 82,-116 112,-38 120,50 116,130 120,196",
        "-22,-122 22,-128 66,-100 100,-50 114,24",
        "-22,-182 -72,-190 -120,-142 -146,-55 -154,30 -166,126",
        "-24,-162 -72,-164 -110,-114 -130,-30 -135,65 -132,150 -142,230",
        "-26,-142 -68,-136 -100,-86 -116,-15 -120,60 -116,130 -121,182",
        "-26,-122 -62,-112 -92,-70 -112,-8",
    ]
    hairline = whole("0,-122 58,-106 100,-50 114,20")
    scalp = Coat([shape(whole("0,-190 76,-178 130,-100 134,20"), hairline[::-1])], DEPTH)
    behind = Coat([shape(whole("0,210 124,186 146,0"))], DEPTH)
    return Hair([scalp, *strands.locs(over)], (behind, *strands.locs(back, in_shadow=True)), hides_ears=True)


def cornrows() -> Hair:
    rows = [
        curve("0,-121 0,-154 0,-183"),
        *both(
            "22,-121 21,-154 14,-182",
            "43,-119 41,-152 28,-180",
            "64,-116 60,-148 43,-176",
            "84,-108 79,-141 58,-171",
            "99,-78 97,-124 74,-162",
            "109,-34 114,-84 97,-138",
        ),
    ]
    ends = both("84,130 88,190 98,226 104,262", "98,100 104,170 116,214 124,262")
    return Hair([*clipped(0.44), *braids(rows, 14, 5.5)], tuple(braids(ends, 14, 6.5)))
