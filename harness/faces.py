"""Traces a folder of photos, for every benchmark and script that needs real contours."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.layout import POINTS
from contours.maths.vision import trace
from contours.maths.vision.refusals import PhotoRefused


def photos_in(folder: Path, limit: int | None = None) -> list[Path]:
    paths = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
    return paths[:limit]


def trace_folder(folder: Path, limit: int | None = None) -> tuple[list[str], NDArray[np.float32]]:
    """The names (without extension) and contours of a folder's photos, leaving out any that is refused."""
    names, contours = [], []
    for path in photos_in(folder, limit):
        try:
            contours.append(trace(path.read_bytes()).points)
        except PhotoRefused:
            continue
        names.append(path.stem)
    return names, np.array(contours, dtype=np.float32).reshape(-1, POINTS, 2)
