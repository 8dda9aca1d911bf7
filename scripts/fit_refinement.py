"""Refit contours/maths/vision/refinement.npz:  python -m scripts.fit_refinement FOLDER

FOLDER is the Face Research Lab London Set (DeBruine and Jones, 2017, CC BY 4.0,
doi:10.6084/m9.figshare.5047666), as photos/ and points.json. Raise PIPELINE_VERSION afterwards, and refit
the shape model.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

import numpy as np

from contours.maths.vision.refinement import SHIPPED
from harness.placed_points import placed_faces
from harness.refinement_fitting import examples, fit


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    faces = placed_faces(options.parse_args().folder)
    rng = np.random.default_rng(0)
    np.savez_compressed(SHIPPED, **asdict(fit(faces, [examples(face, rng) for face in faces])))
    print(f"Fitted {SHIPPED} on {len(faces)} faces.")


if __name__ == "__main__":
    main()
