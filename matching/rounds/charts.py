"""The geometry of the dashboard's charts. The templates draw them as SVG."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple

from matching.rounds.funnel import FIELD_STUDY, STAGES, Funnel

TOP, BOTTOM, LEFT = 4, 88, 10  # the plot's edges, in per cent of the drawing
GRID_LINES = 4


class Bar(NamedTuple):
    label: Any
    number: int | None
    share: float

    @property
    def length(self) -> str:
        return _percent(100 * self.share)

    @property
    def percent(self) -> int:
        return round(100 * self.share)


def _percent(value: float) -> str:
    return f"{value:.2f}%"  # a string, so that no locale gives it a decimal comma


def counts(labelled: Sequence[tuple[Any, int]]) -> list[Bar]:
    most = max((number for _, number in labelled), default=0)
    return [Bar(label, number, number / max(most, 1)) for label, number in labelled]


def stages(funnel: Funnel) -> list[Bar]:
    return [Bar(label, getattr(funnel, stage), funnel.share(stage)) for stage, label in STAGES.items()]


def beside_field_study(funnel: Funnel) -> list[tuple[Bar, Bar]]:
    return list(zip(stages(funnel), stages(FIELD_STUDY), strict=True))


def columns(rounds: Sequence[tuple[int, float, int]]) -> dict[str, Any]:
    """A pair of columns for each (round, predicted, actual)."""
    step = _round_up(max([GRID_LINES, *(value for _, *values in rounds for value in values)]) / GRID_LINES)
    slot = (100 - LEFT) / max(len(rounds), 1)
    width = min(slot / 3, 6)

    def height(value: float) -> float:
        return (BOTTOM - TOP) * value / (step * GRID_LINES)

    def column(x: float, value: float) -> dict[str, Any]:
        box = {"x": x, "y": BOTTOM - height(value), "width": width, "height": height(value)}
        return {name: _percent(edge) for name, edge in box.items()} | {"value": value}

    groups = []
    for place, (label, predicted, actual) in enumerate(rounds):
        middle = LEFT + slot * (place + 0.5)
        both = {"predicted": column(middle - width, predicted), "actual": column(middle, actual)}
        groups.append({"label": label, "x": _percent(middle), "columns": both})
    grid = [(step * line, _percent(BOTTOM - height(step * line))) for line in range(GRID_LINES + 1)]
    return {"groups": groups, "grid": grid, "left": _percent(LEFT)}


def _round_up(value: float) -> int:
    """To one significant digit."""
    unit = 10 ** floor(log10(value))
    return int(ceil(value / unit) * unit)
