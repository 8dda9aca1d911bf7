"""Whether generated faces are as varied as traced ones, and what fitting and drawing cost.

FOLDER is as for `benchmarks.veil`, and should hold faces that the shipped models were not fitted on.
"""

import time
import timeit
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.report import parser, show
from benchmarks.veil import read_faces
from contours.maths.geometry import drawing, measures
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import GENDERS, ShapeModel, shipped_at_rest


def variety(contours: NDArray, genders: NDArray) -> dict[str, float]:
    """Standard deviations of generated faces over those of real ones at rest, as a mean over genders."""
    each = []
    for gender in np.unique(genders):
        model, traced = shipped_at_rest(GENDERS[gender]), at_rest(contours[genders == gender])
        generated = model.sample(5000, np.random.default_rng(0))
        traits = measures.traits(generated).std(axis=0) / measures.traits(traced).std(axis=0)
        variance = traced.var(axis=0).sum()
        missed = ((model.contours(model.scores(traced)) - traced) ** 2).mean(axis=0).sum()
        spread = np.sqrt(generated.var(axis=0).sum() / variance)
        each.append((spread, np.median(traits), traits.min(), traits.max(), 1 - missed / variance))
    names = ("spread", "median_trait_spread", "least_trait_spread", "most_trait_spread", "variance_held")
    return dict(zip(names, np.mean(each, axis=0), strict=True))


def costs(members: int) -> dict[str, float]:
    def milliseconds(work: Callable[[], object], repeat: int) -> float:
        return 1000 * float(np.median(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeat)))

    crowd = shipped_at_rest("woman").sample(members, np.random.default_rng(0))
    undrawn = iter(crowd)  # a grid is remembered once it is drawn
    svg = drawing.svg(crowd[0]).encode()
    return {
        "svg_bytes": len(svg),
        "svg_bytes_compressed": len(zlib.compress(svg)),
        "svg_ms": milliseconds(lambda: drawing.standalone_svg(crowd[0]), 100),
        "grid_ms": milliseconds(lambda: drawing.grid_svg(crowd[0], next(undrawn)), 20),
        "png_ms": milliseconds(lambda: drawing.png(crowd[0]), 5),
        "fit_200_ms": milliseconds(lambda: ShapeModel.fit(crowd[:200]), 5),
        f"fit_{members}_ms": milliseconds(lambda: ShapeModel.fit(crowd), 1),
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("folder", type=Path)
    arguments = options.parse_args()
    contours, genders, _ = read_faces(arguments.folder)
    show(variety(contours, genders) | costs(10_000 if arguments.quick else 100_000), as_json=arguments.json)


if __name__ == "__main__":
    main()
