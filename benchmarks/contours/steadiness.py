"""How far each form of a photo moves its contour, in % of the distance between the eyes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from contours.maths.geometry.morphometrics import align
from contours.maths.vision import trace
from contours.maths.vision.refusals import PhotoRefused
from harness.photo_forms import VARIANTS, encoded


def distance(contour: NDArray, other: NDArray) -> float:
    """The mean distance between corresponding points, once the two are laid on each other."""
    return 100 * np.linalg.norm(align(contour, other) - align(other, other), axis=1).mean()


def measure(portraits: Sequence[Path]) -> dict[str, float]:
    moved: dict[str, list[float]] = {name: [] for name in VARIANTS}
    cleans, refused = [], 0
    for path in portraits:
        image = Image.open(path).convert("RGB")
        image.thumbnail((800, 800))
        cleans.append(trace(encoded(image, "PNG")).points)
        for name, variant in VARIANTS.items():
            try:
                moved[name].append(distance(trace(variant(image)).points, cleans[-1]))
            except PhotoRefused:
                refused += 1
    means = [np.mean(each) for each in moved.values() if each]
    figures = {
        "variants_refused": refused,
        "variant_moves_mean": np.mean(means),
        "variant_moves_worst": max(means),
    }
    if len(cleans) > 1:
        figures["another_person_differs"] = np.mean(list(map(distance, cleans, cleans[1:])))
    return figures
