"""People who sat twice. FOLDER holds `photos/` (neutral), `smiling/` and `faces.csv` (face, gender)."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from contours.maths.vision import trace
from contours.maths.vision.refusals import PhotoRefused
from harness.cameras import at_arms_length
from harness.faces import photos_in, trace_folder


@dataclass(frozen=True)
class Sittings:
    names: list[str]
    is_woman: NDArray
    neutral: NDArray
    smiling: NDArray
    near: NDArray  # the neutral photo, warped as if it were taken at arm's length

    @classmethod
    def read(cls, folder: Path) -> "Sittings":
        """Whoever is refused in any of the three photos is left out."""
        with (folder / "faces.csv").open(encoding="utf-8-sig") as table:
            women = {
                row["face"]: row["gender"].lower() in ("female", "woman") for row in csv.DictReader(table)
            }
        smiling = dict(zip(*trace_folder(folder / "smiling"), strict=True))
        people = {}
        for path in photos_in(folder / "photos"):
            if path.stem in smiling and path.stem in women:
                photo = path.read_bytes()
                try:
                    neutral, near = trace(photo).points, trace(at_arms_length(photo)).points
                except PhotoRefused:
                    continue
                people[path.stem] = neutral, smiling[path.stem], near
        return cls(list(people), np.array([women[name] for name in people]), *np.stack([*people.values()], 1))
