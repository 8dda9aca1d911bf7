"""Curves and marks on the standard head (see `frame`). A curve is written as the points it passes through."""

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.pen import Mark, along, figure, stroke

Curve = str | NDArray


def curve(points: Curve) -> NDArray:
    """Complex numbers from "x,y x,y ..."."""
    if isinstance(points, str):
        return np.array([complex(*map(float, pair.split(","))) for pair in points.split()])
    return points


def mirror(points: Curve) -> NDArray:
    return -curve(points).conj()


def both(*curves: Curve) -> list[NDArray]:
    """Each curve, and its twin on the other side of the head."""
    return [twin for points in curves for twin in (curve(points), mirror(points))]


def whole(half: Curve) -> NDArray:
    """A symmetric curve, from the half of it that starts on the midline."""
    return np.concatenate([mirror(half)[:0:-1], curve(half)])


def evenly(points: Curve, count: int) -> NDArray:
    """Points at equal distances along a curve."""
    fine = along(curve(points), 100)
    distance = np.append(0, abs(np.diff(fine)).cumsum())
    return np.interp(np.linspace(0, distance[-1], count), distance, fine)


def shape(*sides: Curve) -> Mark:
    """A figure whose sides meet in corners. A straight side closes any gap between two."""
    joined: list[NDArray] = []
    for side in map(curve, sides):
        if joined and abs(joined[-1][-1] - side[0]) > 0.5:
            joined.append(np.array([joined[-1][-1], side[0]]))
        joined.append(side)
    knots = np.concatenate(joined)
    # Figures that overlap in one coat would cancel out unless all went round the same way.
    if (knots.conj() * np.roll(knots, -1)).imag.sum() < 0:
        joined = [side[::-1] for side in joined[::-1]]
    return figure(*joined)


def line(points: Curve, width: float = 2.0, ends: tuple[float, float] = (0, 0)) -> Mark:
    """A stroke that swells to `width`, and whose ends are those shares of it."""
    knots = curve(points)
    place = np.linspace(0, 1, len(knots))
    swell = np.sin(np.pi * place).clip(0) ** 0.8
    widths = swell + (1 - swell) * np.interp(place, (0, 1), ends)
    return stroke(knots, 1000 * width * widths)


def lines(*curves: Curve, width: float = 2.0) -> list[Mark]:
    return [line(points, width) for points in curves]


def between(first: Curve, second: Curve, share: float | NDArray, count: int = 40) -> NDArray:
    """The curve that lies a share of the way from one to another."""
    return (1 - share) * along(curve(first), count) + share * along(curve(second), count)


def part(points: NDArray, start: float, stop: float, count: int) -> NDArray:
    """A few points along a fine curve, from one share of it to another."""
    return np.interp(np.linspace(start, stop, count), np.linspace(0, 1, len(points)), points)


def bumps(points: Curve, count: int, height: float) -> list[NDArray]:
    """Uneven arches along a curve, on the left of its way."""
    rng = np.random.default_rng(count)
    places = np.arange(count + 1) + np.pad(rng.uniform(-0.28, 0.28, count - 1), 1)
    feet = np.interp(places, np.linspace(0, count, 100), evenly(points, 100))
    steps = np.diff(feet)
    tops = feet[:-1] + steps * (0.5 - 1j * height * rng.uniform(0.7, 1.2, count))
    return list(np.column_stack([feet[:-1], tops, feet[1:]]))


def scatter(first: Curve, second: Curve, count: int) -> NDArray:
    """Places between two curves, well apart but in no pattern (Mitchell's best candidate)."""
    rng = np.random.default_rng(count)
    free = between(first, second, rng.random((12, 120)), 120).ravel()
    chosen = free[:1]
    while len(chosen) < count:
        tried = rng.choice(free, 25)
        chosen = np.append(chosen, tried[abs(tried[:, None] - chosen).min(axis=1).argmax()])
    # In rows, so that the step from each to the next is short to write.
    return chosen[np.lexsort((chosen.real, chosen.imag // 20))]
