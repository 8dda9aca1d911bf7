"""Draw every look on a range of generated heads, to be judged by eye: python -m scripts.contact_sheets FOLDER

Each sheet has a row for each head, and every portrait has its 64-pixel self beside it.
"""

import argparse
import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from contours.maths.geometry import drawing, layout, looks, shape_model
from contours.maths.geometry.looks import Look, ink

COLUMNS, LARGE, SMALL = 6, 400, 64


def heads() -> dict[str, NDArray]:
    """The extremes of 200 generated faces. The models know no ages, so young and old go by proportions."""

    def span(faces: NDArray, first: str, second: str) -> NDArray:
        ends = faces[:, [layout.LANDMARKS[first], layout.LANDMARKS[second]]]
        return np.linalg.norm(ends[:, 0] - ends[:, 1], axis=-1)

    def breadth(faces: NDArray) -> NDArray:
        return span(faces, "left_jaw", "right_jaw") / span(faces, "forehead", "chin")

    def youth(faces: NDArray) -> NDArray:
        eyes, lips = (
            span(faces, "left_eye_top", "left_eye_bottom"),
            span(faces, "lower_lip_top", "lower_lip_bottom"),
        )
        return eyes * lips / span(faces, "nose_base", "chin")

    women, men = (
        shape_model.shipped(gender).sample(200, np.random.default_rng(0)) for gender in ("woman", "man")
    )
    return {
        "narrow": women[breadth(women).argmin()],
        "wide": men[breadth(men).argmax()],
        "young": women[youth(women).argmax()],
        "old": men[youth(men).argmin()],
    }


def every_look() -> dict[str, Look]:
    return (
        {"nothing chosen": looks.NO_LOOK}
        | {f"card: {gender}": look for gender, look in looks.CARD_LOOKS.items()}
        | {key: Look(hair=key) for key in looks.HAIR}
        | {key: Look("side_parting", facial_hair=key) for key in looks.FACIAL_HAIR}
        | {key: Look("bun", glasses=key) for key in looks.GLASSES}
    )


def sheet(named_looks: list[tuple[str, Look]], faces: dict[str, NDArray]) -> Image.Image:
    width = round(LARGE * ink.WIDTH / ink.HEIGHT)
    step = width + SMALL // 2
    page = Image.new("RGB", (step * COLUMNS + SMALL // 2, LARGE * len(faces)), ink.PAPER)
    for row, (head, points) in enumerate(faces.items()):
        for column, (name, look) in enumerate(named_looks):
            left, top = column * step, row * LARGE
            for size, inset in ((LARGE, 0), (SMALL, width - SMALL // 3)):
                page.paste(Image.open(io.BytesIO(drawing.png(points, look, size))), (left + inset, top))
            ImageDraw.Draw(page).text((left + 4, top + 4), f"{name}\n{head}", fill=ink.INK)
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    named_looks, faces = list(every_look().items()), heads()
    for number, start in enumerate(range(0, len(named_looks), COLUMNS), 1):
        sheet(named_looks[start : start + COLUMNS], faces).save(folder / f"looks-{number}.png")


if __name__ == "__main__":
    main()
