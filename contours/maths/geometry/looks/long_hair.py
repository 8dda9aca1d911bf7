"""Hair that is long enough to hang, or to be tied."""

from contours.maths.geometry.looks.body import Hair
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.sketch import both, curve, line, lines, shape, whole
from contours.maths.geometry.looks.strands import DARK, DEPTH, PALE, Lock, cast_shadow, combed, plait, strays


def _nape(half: str, tone: float = DEPTH) -> Coat:
    """The hair that is seen behind the neck."""
    return Coat([shape(whole(half))], tone)


def _parting(points: str) -> Coat:
    return Coat([line(points, 2.4, (0.9, 0))], 0.2)


def straight() -> Hair:
    side = Lock(
        "0,-124 44,-108 84,-58 106,15 110,105 106,195 112,278",
        "0,-191 66,-187 124,-134 147,-35 153,70 162,170 166,264",
        strands=8,
        tips=4,
        shine=0.24,
    )
    front = [*combed(side, side.mirrored()), strays(side, side.mirrored()), _parting("0,-122 1,-155 0,-188")]
    return Hair(front, (_nape("0,262 120,250 130,0"),), hides_ears=True)


def wavy() -> Hair:
    swept = Lock(
        "-32,-126 14,-116 54,-78 98,-46 106,15 120,70 100,128 116,180 98,230 116,278",
        "-40,-190 30,-204 102,-172 132,-108 164,-48 154,22 182,86 162,150 182,204 160,258",
        strands=8,
        tips=3,
        shine=0.22,
    )
    fallen = Lock(
        "-32,-126 -66,-110 -86,-70 -110,-28 -107,25 -119,78 -100,132 -116,184 -98,232 -114,276",
        "-40,-190 -88,-182 -124,-140 -138,-86 -163,-30 -153,34 -180,96 -161,156 -180,208 -158,256",
        strands=6,
        tips=3,
        shine=0.22,
    )
    front = [
        cast_shadow(curve(swept.inner)[:4]),
        *combed(swept, fallen),
        strays(swept, fallen),
        _parting("-32,-124 -35,-156 -40,-187"),
    ]
    return Hair(front, (_nape("0,262 120,250 130,0"),), hides_ears=True)


def bob() -> Hair:
    swept = Lock(
        "-36,-124 22,-102 76,-56 106,12 110,85 102,145 84,194",
        "-42,-189 40,-199 116,-152 150,-55 162,50 146,150 84,194",
        strands=9,
    )
    fallen = Lock(
        "-36,-124 -72,-98 -98,-50 -110,15 -110,85 -102,145 -84,194",
        "-42,-189 -92,-174 -132,-120 -152,-38 -160,55 -144,150 -84,194",
    )
    front = [
        cast_shadow(curve(swept.inner)[:4]),
        *combed(swept, fallen),
        strays(swept, fallen),
        _parting("-36,-122 -38,-156 -42,-186"),
    ]
    return Hair(front, (_nape("0,192 90,190 124,100 130,0"),), hides_ears=True)


def fringe() -> Hair:
    side = Lock(
        "0,-178 56,-152 94,-84 108,5 111,90 106,170 100,240",
        "0,-195 68,-186 124,-130 146,-38 153,60 158,150 146,232",
        tips=3,
        shine=0.26,
    )
    across = Lock("-6,-184 -62,-160 -98,-104 -106,-40", "6,-184 62,-160 98,-104 106,-40", 11, shine=0.5)
    hem = (
        "-106,-40 -88,-48 -66,-52",
        "-66,-52 -64,-66 -59,-84",
        "-59,-84 -60,-66 -59,-53",
        "-59,-53 -22,-54 14,-53",
        "14,-53 17,-70 17,-92",
        "17,-92 21,-70 23,-53",
        "23,-53 48,-53 72,-51",
        "72,-51 73,-62 72,-76",
        "72,-76 77,-62 78,-50",
        "78,-50 93,-46 106,-40",
    )
    mass = Coat([shape(across.inner, *hem, "106,-40 98,-104 62,-160 6,-184")], DARK.mass)
    lights = Coat(
        [
            line(across.strand((k + 0.5) / 13, 0.25 + k % 3 / 20, 0.85 - k % 2 / 9), 1.4 + k % 3)
            for k in range(13)
        ],
        DARK.light,
    )
    shadows = Coat([line(across.strand(share, 0.05, 0.9), 2.6) for share in (0.2, 0.38, 0.58, 0.84)])
    front = [
        cast_shadow("-104,-42 -56,-52 0,-54 56,-52 104,-42"),
        mass,
        lights,
        shadows,
        *combed(side, side.mirrored()),
    ]
    return Hair(front, (_nape("0,240 118,226 130,0"),), hides_ears=True)


def _drawn_back() -> list[Coat]:
    """Hair that is combed from the hairline up to the crown."""
    side = Lock("113,14 104,-40 82,-92 44,-117 0,-122", "113,14 128,-30 126,-105 78,-172 0,-192")
    marks = [side.mass(), side.mirrored().mass()]
    strands = both(
        "8,-127 11,-155 7,-183",
        "26,-125 32,-153 21,-183",
        "46,-120 52,-150 36,-180",
        "66,-110 72,-142 54,-174",
        "85,-94 91,-128 72,-164",
        "100,-66 108,-104 93,-144",
        "110,-26 119,-64 115,-106",
    )
    shadows = both("17,-121 22,-155 12,-190", "56,-112 63,-148 42,-184", "94,-72 101,-116 78,-164")
    return [
        Coat(marks, DARK.mass, edged=True),
        Coat([line(points, 1.5 + k % 3 * 0.7) for k, points in enumerate(strands)], DARK.light),
        Coat([*lines(*shadows, width=2.8), *lines(*both(side.outer), width=2.4)]),
    ]


def bun() -> Hair:
    under = Lock("-30,-176 -34,-206 -12,-232 22,-238", "-50,-172 -60,-210 -32,-244 22,-238", 2, shine=0.5)
    over = Lock(
        "-34,-172 -26,-200 4,-212 26,-198 22,-172", "-36,-176 -34,-226 12,-247 56,-220 50,-172", 5, shine=0.45
    )
    core = Coat([shape("-40,-170 -36,-214 4,-228 40,-208 40,-170")], DARK.mass)
    turns = Coat(lines("-18,-184 -8,-202 14,-200", "-4,-184 6,-194 16,-186", width=2), DARK.light)
    return Hair(_drawn_back(), (core, *combed(under), *combed(over), turns))


def ponytail() -> Hair:
    tail = Lock(
        "40,-170 84,-160 112,-100 118,-10 110,80 122,160 140,232",
        "22,-188 84,-224 156,-168 176,-60 170,45 180,140 156,222",
        strands=7,
        tips=2,
        shine=0.26,
    )
    return Hair(_drawn_back(), (*combed(tail), strays(tail)))


def plaits() -> Hair:
    side = Lock("0,-124 46,-108 88,-58 109,10 114,92", "0,-189 70,-181 128,-115 146,-10 134,92", 7, shine=0.4)
    courses = both("126,56 124,120 122,185 128,250")
    (lobes, lights), (more_lobes, more_lights) = (plait(course, 9, 50) for course in courses)
    tuft = Lock("122,236 117,258 118,282", "133,236 143,256 146,278", 2, tips=2, shine=0.5)
    front = [
        *combed(side, side.mirrored(), tuft, tuft.mirrored()),
        Coat([line(course, 34, (0, 0.4)) for course in courses]),
        Coat(lobes + more_lobes, DARK.mass, outlined=True),
        Coat(lights + more_lights, DARK.light),
        _parting("0,-122 1,-155 0,-186"),
    ]
    return Hair(front, hides_ears=True)


def sketched_long() -> Hair:
    """It stays clear of the cheeks and the jaw, which are being rated."""
    swept = Lock(
        "-26,-126 30,-110 84,-66 114,0 121,75 112,145 120,200 108,244",
        "-32,-189 46,-197 116,-148 146,-58 156,35 156,115 166,190 108,244",
        strands=5,
    )
    fallen = Lock(
        "-26,-126 -68,-104 -100,-58 -116,5 -121,75 -112,145 -120,200 -108,244",
        "-32,-189 -86,-180 -128,-128 -147,-48 -155,40 -155,118 -165,190 -108,244",
        strands=4,
    )
    parting = Coat([line("-26,-126 -27,-156 -32,-189", 1.8, (0.6, 0.4))], PALE.shadow)
    front = [*combed(swept, fallen, tones=PALE), parting]
    return Hair(front, (_nape("0,244 100,240 136,150 130,0", 0.26),), hides_ears=True)
