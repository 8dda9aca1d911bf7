"""Reads a data set with 189 placed points per photo, laid out as the Face Research Lab London Set."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from contours.maths.geometry import layout
from contours.maths.vision.close_up import SIZE, CloseUp, take_close_up
from contours.maths.vision.photo import Photo
from contours.maths.vision.refusals import PhotoRefused
from contours.maths.vision.search import find_face
from harness.faces import photos_in


def _run(curve: slice, first: int, last: int) -> list[int]:
    return [curve.start + i % (curve.stop - curve.start) for i in range(first, last + 1)]


# A run of the contour's points on the left, and the placed points along the same line, left and right.
# The ends of these runs are the placed line's ends...
_END_TO_END = [
    (_run(layout.LEFT_BROW, 1, 6), [78, 79, 80, 81, 82], [75, 74, 73, 72, 71]),
    (_run(layout.LEFT_BROW, 6, 11), [82, 86, 85, 77], [71, 83, 84, 76]),
    (_run(layout.LEFT_EYE, 0, 8), [23, 24, 25, 26, 27], [22, 21, 20, 19, 18]),
    (_run(layout.LEFT_EYE, 8, 16), [27, 33, 32, 31, 23], [18, 28, 29, 30, 22]),
    (_run(layout.LEFT_LID, 0, 4), [39, 40, 41, 42, 43], [38, 37, 36, 35, 34]),
    (_run(layout.NOSE, 5, 11), [66, 67, 68, 69, 55], [61, 62, 63, 64, 55]),
    (_run(layout.LEFT_NOSTRIL, 0, 3), [181, 182, 70], [180, 179, 65]),
    (_run(layout.MOUTH, 0, 5), [90, 91, 92, 93], [90, 89, 88, 87]),
    (_run(layout.MOUTH, 5, 10), [93, 108, 107, 106], [87, 104, 105, 106]),
    (_run(layout.INNER_LIPS, 0, 5), [96, 97, 98, 93], [96, 95, 94, 87]),
    (_run(layout.INNER_LIPS, 5, 10), [93, 103, 102, 101], [87, 99, 100, 101]),
]
# ...while the jaw has no landmarks, so each point goes to the nearest place on it.
_JAW = [112, 113, 114, 133, 132, 131, 130, 129, 128, 127, 126, 125, 111, 110, 109]


@dataclass(frozen=True)
class PlacedFace:
    path: Path
    portrait: CloseUp
    placed: NDArray  # (189,) complex, in the photo's pixels

    def target(self) -> NDArray[np.complex128]:
        """Where the contour's points belong, in the portrait's pixels."""
        square = self.portrait.square
        placed = SIZE * ((self.placed - square.centre) / square.side + 0.5 + 0.5j)
        mesh = self.portrait.points[:, :2] @ [1, 1j]
        target = mesh.copy()
        for run, left, right in _END_TO_END:
            for points, line in ((np.array(run), left), (layout.MIRROR[run], right)):
                even = points[0] in range(layout.NOSE.start, layout.NOSE.stop) or points[0] in range(
                    layout.LEFT_BROW.start, layout.RIGHT_BROW.stop
                )
                target[points] = _spline(placed[line])(
                    np.linspace(0, 1, len(points)) if even else _shares(mesh[points])
                )
        jaw, line = _run(layout.FACE, 8, 28), _spline(placed[_JAW])(np.linspace(-0.03, 1.03, 2000))
        target[jaw] = line[abs(mesh[jaw, None] - line).argmin(axis=1)]

        for brow in (target[layout.LEFT_BROW], target[layout.RIGHT_BROW]):
            brow[0] = (brow[1] + brow[11]) / 2 + 0.08 * (brow[1] - brow[2])
        # Points that nobody placed follow their neighbours.
        step = target - mesh
        for side in (np.arange(layout.POINTS), layout.MIRROR):
            step[side[_run(layout.FACE, 6, 7)]] = step[side[layout.FACE.start + 8]].real
            step[side[_run(layout.NOSE, 3, 4)]] = step[side[layout.NOSE.start + 5]] * np.array([0.3, 0.65])
        # Both sides of the lips' parting move alike, so that they never cross.
        parting = step[layout.INNER_LIPS]
        step[layout.INNER_LIPS] = (parting + np.roll(parting[::-1], 11)) / 2
        return mesh + step


def placed_faces(folder: Path, limit: int | None = None) -> list[PlacedFace]:
    """The faces in FOLDER/photos with their points from FOLDER/points.json, less any that is refused."""
    points = json.loads((folder / "points.json").read_text())
    faces = []
    for path in photos_in(folder / "photos", limit):
        try:
            photo = Photo(path.read_bytes())
            portrait = take_close_up(photo, find_face(photo).box)
        except PhotoRefused:
            continue
        if portrait:
            faces.append(PlacedFace(path, portrait, np.array(points[path.stem]) @ [1, 1j]))
    return faces


def _shares(line: NDArray) -> NDArray:
    along = abs(np.diff(line, prepend=line[0])).cumsum()
    return along / along[-1]


def _spline(line: NDArray) -> CubicSpline:
    return CubicSpline(_shares(line), line, bc_type="natural")
