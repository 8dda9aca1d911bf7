"""The textures of hair: locks, curls, braids and locs. Each is a mass under lights and shadows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.looks.sketch import Curve, between, curve, evenly, line, part, shape
from contours.maths.geometry.pen import Mark, figure, stroke


class Tones(NamedTuple):
    mass: float
    light: float
    shadow: float


DARK = Tones(0.8, 0.36, 1.0)
PALE = Tones(0.12, 0.0, 0.72)
DEPTH = 0.96  # hair that lies behind the head


class Lock(NamedTuple):
    """Hair that flows between two curves, both from its roots to its ends."""

    inner: Curve
    outer: Curve
    strands: int = 6
    tips: int = 0  # how many points its ends split into
    shine: float = 0.3  # how far along it the light falls

    def mirrored(self) -> "Lock":
        return self._replace(inner=-curve(self.inner).conj(), outer=-curve(self.outer).conj())

    def strand(self, across: float, start: float, stop: float, drift: float = 0) -> NDArray:
        share = across + drift * np.linspace(-1, 1, 40)
        knots = max(3, round(len(curve(self.inner)) * abs(stop - start) + 0.7))
        return part(between(self.inner, self.outer, share), start, stop, knots)

    def at(self, across: float, way: float) -> complex:
        return part(between(self.inner, self.outer, across), way, way, 1)[0]

    def mass(self) -> Mark:
        inner, outer = curve(self.inner), curve(self.outer)
        fray = 34 / abs(np.diff(inner)).sum()
        ends = []
        for k in range(self.tips):
            first, notch, last = (k + np.array([0, 0.5, 1])) / self.tips
            depth = fray * (1.25, 0.7, 1)[k % 3]
            for tip, way in ((first, 1), (last, -1)):
                places = (tip, 1), (0.3 * tip + 0.7 * notch, 1 - depth / 2), (notch, 1 - depth)
                ends.append(np.array([self.at(*place) for place in places])[::way])
        return shape(inner, *ends, outer[::-1])


def combed(*locks: Lock, tones: Tones = DARK) -> list[Coat]:
    """Locks side by side. Those of a later call lie over them."""
    rng = np.random.default_rng(len(locks))
    lights, shadows = [], []
    for lock in locks:
        end = 0 if lock.tips else 0.45
        shadows += [line(lock.inner, 2.0, (0.4, end)), line(lock.outer, 2.4, (0.5, end))]
        for k in range(lock.strands):
            across = (k + rng.uniform(0.2, 0.8)) / lock.strands
            start, stop = lock.shine - rng.uniform(0.08, 0.24), lock.shine + rng.uniform(0.08, 0.28)
            lights.append(line(lock.strand(across, max(start, 0.03), min(stop, 0.9)), (3.8, 1.4, 2.2)[k % 3]))
            if k % 2:
                start, stop = rng.uniform(0, 0.1), rng.uniform(0.75, 0.9)
                shadows.append(line(lock.strand(k / lock.strands, start, stop, 0.05), rng.uniform(2, 3.6)))
            elif lock.shine < 0.32:
                start, stop = rng.uniform(0.45, 0.6), rng.uniform(0.84, 0.93)
                lights.append(line(lock.strand(across + 0.05, start, stop), rng.uniform(1.4, 2.6)))
    masses = [lock.mass() for lock in locks]
    return [
        Coat(masses, tones.mass, edged=True),
        Coat(lights, tones.light),
        Coat(shadows, tones.shadow),
    ]


def strays(*locks: Lock) -> Coat:
    """A few hairs that leave each lock, so that its edge is not a helmet's."""
    courses = (1.2, 0.05, 0.36, 0.3), (0.9, 0.45, 0.86, 0.4)
    return Coat([line(lock.strand(*course), 1.4) for lock in locks for course in courses])


def cast_shadow(hairline: Curve) -> Coat:
    """What hair that stands off the forehead throws on it."""
    return Coat([line(curve(hairline) + 2j, 15)], opacity=0.1)


def curls(places: NDArray, radius: float, width: float) -> list[Coat]:
    """A flick of the pen at each place: mostly light towards the top left, and dark away from it."""
    rng = np.random.default_rng(len(places))
    arc = np.linspace(-2, 2, 4) if radius > 6 else np.linspace(-1.3, 1.3, 3)
    turns = rng.normal(-2.2, 1.1, len(places))
    radii = radius * rng.uniform(0.7, 1.2, len(places))
    order = np.argsort(places.real / 2 + places.imag + rng.normal(0, 70, len(places)))
    flicks = [line(places[k] + radii[k] * np.exp(1j * (arc + turns[k])), width) for k in order]
    third = len(flicks) // 3
    return [Coat(flicks[-third:]), Coat(flicks[third:-third], 0.52), Coat(flicks[:third], DARK.light)]


def dashes(places: NDArray, length: float, away_from: complex) -> list[Mark]:
    """Very short hairs, for a coat with a nib."""
    ways = (places - away_from) / abs(places - away_from)
    return [figure(np.array([place, place + length * way])) for place, way in zip(places, ways, strict=True)]


def braids(curves: Sequence[Curve], width: float, pitch: float) -> list[Coat]:
    """Thin braids: dark cords, on which the strands lean left and right by turns."""
    turns = []
    for points in curves:
        count = round(abs(np.diff(curve(points))).sum() / pitch)
        places = evenly(points, count + 1)
        ways = np.gradient(places)
        for k in range(count):
            way, side = ways[k] / abs(ways[k]), 1j * width * (-1) ** k
            turns.append(figure(places[k] + way * np.array([0.27 * side, 0.85 * pitch + 0.07 * side])))
    return [
        Coat([figure(curve(points)) for points in curves], nib=width / 100),
        Coat(turns, 0.62, nib=width / 380),
    ]


def locs(curves: Sequence[Curve], in_shadow: bool = False) -> list[Coat]:
    """Soft, uneven ropes, each over those before it."""
    rng = np.random.default_rng(len(curves))
    tone = 0.9 if in_shadow else DARK.mass
    coats, glints = [], []
    for points in curves:
        count = len(curve(points)) + 2
        course = evenly(points, count) + np.pad(rng.normal(0, 1.2, count - 1), (1, 0))
        widths = np.array([9, *rng.uniform(16, 20, count - 2), 13])
        there, back = np.split(stroke(course, 1000 * widths).knots, 2)
        way = (course[-1] - course[-2]) / abs(course[-1] - course[-2])
        end = np.array([there[-1], course[-1] + 7 * way, back[0]])
        coats.append(Coat([figure(there, end, back, np.array([back[-1], there[0]]))], tone, outlined=True))
        fine = evenly(course, 60)
        for k in np.linspace(4, 55, 2 * count).astype(int) + rng.integers(-1, 2, 2 * count):
            slant = (fine[k + 1] - fine[k]) / abs(fine[k + 1] - fine[k]) * complex(rng.uniform(1, 3), 4)
            glints.append(figure(np.array([fine[k] - slant, fine[k] + slant])))
    return coats if in_shadow else [*coats, Coat(glints, 0.56, nib=0.016)]


def plait(points: Curve, count: int, width: float) -> tuple[list[Mark], list[Mark]]:
    """The lobes of a thick, tapering braid, left and right by turns, and the light on each."""
    places = evenly(points, count + 2)
    lobes, lights = [], []
    for k in range(count):
        start, stop = places[k], places[k + 2]
        aside = 1j * (-1) ** k * (stop - start) / abs(stop - start) * width / 2 * (1 - 0.4 * k / count)
        start, stop = start + 0.8 * aside, stop - 0.15 * aside
        middle = (start + stop) / 2
        lobes.append(
            shape(
                np.array([start, middle + 0.6 * aside, stop]), np.array([stop, middle - 0.42 * aside, start])
            )
        )
        lights.append(line(middle + (start - middle) * np.array([0.7, 0, -0.6]) + [0, 0.2 * aside, 0], 3))
    return lobes, lights
