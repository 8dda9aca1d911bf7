"""Short hair, little hair and none."""

import numpy as np

from contours.maths.geometry.looks.body import SHADE, SKULL, Hair
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.sketch import both, curve, line, lines, mirror, scatter, shape, whole
from contours.maths.geometry.looks.strands import DARK, PALE, Lock, Tones, cast_shadow, combed, dashes

_TEMPLE = Lock("84,-112 96,-76 107,-36 111,32", "100,-146 124,-96 126,-36 116,22", strands=3, shine=0.45)
_FADING_TEMPLES = Coat([line(side, 1.2, (1.2, 0)) for side in both("116,7 114,-32 107,-68")], edged=True)
_TEMPLES = (_TEMPLE, _TEMPLE.mirrored())


def unfinished() -> Hair:
    """The line of the head dies away among a few first strokes, which say nothing about its hair."""
    first_strokes = lines(
        "-128,-34 -126,-104 -88,-164 -30,-186",
        "-114,-70 -92,-118 -44,-146",
        "-30,-128 26,-128 76,-104 104,-62",
        "-4,-160 58,-154 108,-112 124,-50",
        "14,-190 78,-174 120,-128",
        width=2.2,
    )
    return Hair([_FADING_TEMPLES, Coat(first_strokes, 0.36)])


def bald() -> Hair:
    shade = shape("50,-170 102,-128 119,-68 116,0", "116,0 108,-66 90,-124 50,-170")
    return Hair([Coat([shade], SHADE), Coat([line(SKULL, 2.0, (0.7, 1))], edged=True)])


def clipped(tone: float) -> list[Coat]:
    """The scalp under hair that is cut or braided close."""
    edge = whole("0,-184 60,-172 105,-131 122,-68 117,10")
    temple = curve("117,10 115,20 111,28"), curve("111,28 106,-22 94,-58"), curve("94,-58 93,-84 84,-108")
    hairline = whole("0,-119 44,-118 84,-108")[::-1]
    scalp = shape(edge, *temple, hairline, *(mirror(side)[::-1] for side in temple[::-1]))
    return [Coat([scalp], tone), Coat([line(edge, 2.0, (0.6, 0.8))], edged=True)]


def buzz_cut() -> Hair:
    places = scatter(
        whole("0,-122 50,-119 88,-108 100,-60 112,0"), whole("0,-178 58,-166 100,-128 117,-68 115,0"), 190
    )
    return Hair([*clipped(0.42), Coat(dashes(places, 2.6, -170j), 0.82, nib=0.014)])


def receding() -> Hair:
    """High at the temples and thin on top."""
    edge = whole("0,-187 62,-175 107,-133 126,-66 117,16")
    hairline = whole("0,-136 26,-140 52,-150 76,-142 92,-104 104,-46 111,30")
    side = "111,30 104,-46 92,-104 94,-148"
    sides = [
        shape(inner, outer)
        for inner, outer in zip(both(side), both("94,-148 120,-100 127,-44 117,16"), strict=True)
    ]
    thin = scatter(whole("0,-140 30,-146 56,-157 84,-144"), whole("0,-178 32,-175 62,-166 90,-146"), 34)
    hairs = [
        line(root + np.array([5j, -2j, -8j]) + np.array([-2, 0, 4]) * (1 - root.real / 50), 1.5)
        for root in thin
    ]
    combed_down = both("98,-134 108,-96 111,-50", "106,-124 118,-84 120,-36", "106,-70 113,-34 113,10")
    return Hair(
        [
            Coat([shape(edge, hairline[::-1])], 0.28),
            Coat(sides, 0.46),
            Coat([*hairs, *lines(*combed_down, width=2.4), line(edge, 2.0, (0.6, 0.6))], 0.88),
        ]
    )


def side_parting(tones: Tones = DARK) -> Hair:
    top = Lock(
        "-62,-116 -22,-124 28,-112 82,-102 125,-44",
        "-74,-172 -28,-203 48,-202 114,-154 125,-44",
        8,
        shine=0.4,
    )
    side = Lock("-62,-116 -90,-96 -105,-44 -111,32", "-74,-172 -116,-138 -130,-56 -116,22", 4, shine=0.4)
    parting = Coat([line("-62,-116 -66,-144 -74,-172", 2.2, (0.5, 0.3))], tones.shadow)
    return Hair([*combed(_TEMPLE, side, tones=tones), *combed(top, tones=tones), parting])


def quiff() -> Hair:
    locks = (
        Lock("-88,-104 -104,-146 -80,-190 -24,-214", "-46,-120 -54,-158 -28,-196 24,-216", 4, shine=0.45),
        Lock("46,-118 62,-140 88,-150 112,-140", "86,-104 96,-116 106,-124 116,-124", 2, shine=0.45),
    )
    wave = Lock(
        "-48,-120 -52,-170 -6,-216 62,-216 104,-186",
        "50,-117 52,-138 68,-152 94,-154 118,-142",
        9,
        tips=3,
        shine=0.36,
    )
    roots = Coat([shape(whole("0,-190 62,-180 106,-144"), whole("0,-117 44,-116 86,-104")[::-1])], DARK.mass)
    return Hair([roots, *combed(*_TEMPLES, *locks), *combed(wave)])


def tousled() -> Hair:
    sides = (
        Lock(
            "40,-160 -30,-146 -84,-108 -110,-40", "52,-186 -36,-202 -110,-156 -138,-68", 4, tips=2, shine=0.45
        ),
        Lock("40,-170 66,-138 94,-96 110,-42", "46,-188 94,-174 124,-130 137,-70", 4, tips=2, shine=0.45),
    )
    forelock = Lock(
        "62,-184 86,-150 88,-110 74,-72", "44,-192 -20,-186 -66,-140 -100,-78", 9, tips=5, shine=0.45
    )
    tufts = lines(
        "30,-188 62,-196 92,-184",
        "50,-186 16,-205 -24,-207",
        "-30,-192 -70,-192 -100,-176",
        "-84,-166 -114,-146 -136,-136",
        "84,-170 112,-160 132,-138",
        width=8,
    )
    return Hair(
        [
            Coat(tufts, DARK.mass),
            *combed(*_TEMPLES, *sides),
            *combed(forelock),
        ]
    )


def pixie() -> Hair:
    swept = Lock(
        "-52,-128 -26,-104 14,-78 58,-60", "-58,-184 30,-198 104,-146 124,-46", 9, tips=4, shine=0.42
    )
    side = Lock("-52,-128 -86,-96 -106,-36 -104,48", "-58,-184 -116,-148 -132,-56 -104,48", 5, shine=0.38)
    temple = Lock("40,-150 92,-84 107,-14 104,48", "20,-198 118,-144 131,-46 104,48", 3, shine=0.5)
    return Hair([cast_shadow(swept.inner), *combed(side, temple), *combed(swept)])


def sketched_short() -> Hair:
    return side_parting(PALE)


def sketched_to_the_ears() -> Hair:
    swept = Lock(
        "-14,-128 22,-118 56,-84 100,-50 122,22", "-18,-188 46,-198 110,-154 140,-66 122,22", 5, shine=0.4
    )
    fallen = Lock(
        "-14,-128 -46,-118 -74,-84 -105,-48 -122,22",
        "-18,-188 -72,-188 -120,-142 -140,-62 -122,22",
        4,
        shine=0.4,
    )
    parting = Coat([line("-14,-128 -14,-158 -18,-188", 1.8, (0.6, 0.4))], PALE.shadow)
    return Hair([_FADING_TEMPLES, *combed(swept, fallen, tones=PALE), parting])
