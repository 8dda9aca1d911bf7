"""Cloth that is worn on the head."""

from contours.maths.geometry.looks.body import Hair
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.sketch import curve, line, lines, mirror, shape, whole

CLOTH, FOLD = 0.2, 0.38


def headscarf() -> Hair:
    """Wrapped under the chin, with its end thrown over one shoulder."""
    hood = whole("0,-198 72,-184 128,-124 148,-30 146,65 132,150 116,206")
    opening = whole("0,-124 48,-108 90,-58 110,15 106,95 86,150 48,186")
    left, right = curve("116,206 138,240 178,262 208,293"), curve("-116,206 -134,238 -176,262 -208,293")
    drape = shape(right[::-1], hood, left)
    band = whole("0,-100 44,-96 82,-76")
    shadows = [
        shape("-98,126 -50,204 30,220 94,174 108,96", "108,96 60,150 -98,126"),
        shape("-128,168 -70,240 20,258 112,214", "112,214 20,246 -66,230 -128,168"),
        shape("130,228 80,268 10,286", "10,286 84,277 130,228"),
    ]
    folds = lines(
        "-134,110 -94,200 -10,236 80,212 134,130",
        "-128,168 -70,240 20,258 112,214",
        "-122,220 -84,262 -30,282",
        "130,228 84,274 26,286",
        "152,252 136,272 112,286",
        width=1.8,
    )
    behind = (
        Coat([drape], CLOTH),
        Coat(shadows, FOLD),
        Coat([*folds, line(left, 2.4, (0.8, 0)), line(right, 2.2, (0.8, 0))], edged=True),
    )
    rim = opening[2:-2]
    pleats = (
        "-20,-150 50,-138 108,-72 128,20 120,110",
        "-6,-146 -66,-122 -112,-56 -127,30 -116,120",
        "10,-176 76,-156 122,-92 138,-10",
    )
    front = [
        Coat([shape(band, "82,-76 60,-130 0,-140 -60,-130 -82,-76")], 0.66),
        Coat([shape(hood[2:-2], rim[::-1])], CLOTH),
        Coat(lines(*pleats, width=6), FOLD),
        Coat(
            [
                line(hood, 2.4, (0.8, 0.8)),
                line(opening[1:-1], 2.2, (0.4, 0.4)),
                *lines(*pleats[:2], width=1.2),
            ],
            edged=True,
        ),
    ]
    return Hair(front, behind, hides_ears=True, hides_neck=True)


def turban() -> Hair:
    """A dastaar: its two sides cross over the forehead, and cover the tops of the ears."""
    edge = curve("0,-104 48,-78 92,-40 118,16")
    over = curve("-118,16 -92,-40 -48,-78 0,-104 66,-146 116,-190")
    wraps = [
        "-134,0 -108,-58 -56,-104 16,-152 94,-210",
        "-147,-32 -120,-86 -66,-134 0,-178 68,-227",
        "-152,-76 -124,-122 -74,-166 -18,-204 34,-238",
        "-146,-126 -114,-166 -70,-202 -14,-238",
        "134,0 108,-56 66,-94 20,-117",
        "147,-32 122,-80 84,-114 44,-132",
        "152,-74 132,-110 102,-136 68,-148",
        "147,-122 124,-152 92,-168",
    ]
    crown = curve(
        "118,16 140,-8 152,-70 142,-144 100,-206 40,-238 -30,-240 -98,-206 -142,-144 -152,-70 -140,-8 -118,16"
    )
    return Hair(
        [
            Coat([shape("-26,-90 0,-86 26,-90", "26,-90 0,-112")], 0.74),
            Coat([shape(crown, mirror(edge)[::-1], edge)], CLOTH),
            Coat([*(line(curve(wrap) + 3j, 7) for wrap in wraps), line(over[3:] + 4j, 9)], FOLD),
            Coat(
                [
                    line(crown, 2.4, (0.7, 0.7)),
                    line(edge, 2.2, (0.7, 0.7)),
                    line(over, 2.4, (0.7, 0.2)),
                    *lines(*wraps, width=1.5),
                ],
                edged=True,
            ),
        ]
    )
