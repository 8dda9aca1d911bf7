"""Simulated members, for the demo, the tests and the benchmarks."""

from matching.maths.simulation.study import Study, calibrate
from matching.maths.simulation.world import (
    TrueTaste,
    World,
    coordinates,
    draw_ratings,
    true_taste,
    yes_chance,
)

__all__ = [
    "Study",
    "TrueTaste",
    "World",
    "calibrate",
    "coordinates",
    "draw_ratings",
    "true_taste",
    "yes_chance",
]
