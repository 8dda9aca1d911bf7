"""A contour as a file: a portrait, in PNG or SVG, that also carries its points.

The points travel as one line of text, in a PNG's text chunk or an SVG's metadata. Reading looks for that
line and decodes nothing else, so it needs neither an image decoder nor an XML parser.
"""

import base64
import io
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from contours.maths.geometry import drawing, layout
from contours.maths.geometry.looks import NO_LOOK, Look
from contours.maths.geometry.shape_model import shipped

MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml"}

_MARK = "mkq-contour:"
_REST_OF_LINE = re.compile(rb"(\d{1,3}):([A-Za-z0-9+/=\s]{1,4000});")
# Each is well beyond the most among real traced faces (docs/contours.md). Lengths are in eye distances.
MOST_SCORE = 6.0  # the root mean square of the shape model's components
MOST_ROUGHNESS = 0.08  # the same of what the components leave out
MOST_STRAY = 0.3  # one point's distance from where the components put it
MOST_FROM_MEAN = 0.85  # one point's distance from the mean face


class Carried(NamedTuple):
    points: NDArray[np.float32]
    pipeline_version: int


def write(carried: Carried, kind: str, look: Look = NO_LOOK) -> bytes:
    line = f"{_MARK}{carried.pipeline_version}:{base64.b64encode(layout.pack(carried.points)).decode()};"
    if kind == "svg":
        picture = drawing.standalone_svg(carried.points, look)
        return picture.replace("</svg>", f"<metadata>{line}</metadata></svg>").encode()
    text, stream = PngInfo(), io.BytesIO()
    text.add_text("Comment", line)
    Image.open(io.BytesIO(drawing.png(carried.points, look))).save(stream, "PNG", pnginfo=text)
    return stream.getvalue()


def read(data: bytes) -> Carried | None:
    """None for any other file. Raises ValueError for a contour file that is damaged."""
    start = data.find(_MARK.encode())
    if start < 0:
        return None
    if not (line := _REST_OF_LINE.match(data, start + len(_MARK))):
        raise ValueError("the points are cut off")
    return Carried(layout.unpack(base64.b64decode(line[2])), int(line[1]))


def is_plausible(points: NDArray) -> bool:
    """Whether a tracer could have made these points of a face."""
    model = shipped("nonbinary")
    # First, and so that a point which is not a number fails it: the rest needs points in proportion.
    if not (abs(points) < 10).all() or np.linalg.norm(points - model.mean, axis=1).max() > MOST_FROM_MEAN:
        return False
    scores = model.scores(points)
    missed = np.linalg.norm(points - model.contours(scores), axis=1)
    return bool(
        np.allclose(layout.normalise(points), points, atol=0.001)
        and np.sqrt(np.mean(scores**2)) <= MOST_SCORE
        and np.sqrt(np.mean(missed**2)) <= MOST_ROUGHNESS
        and missed.max() <= MOST_STRAY
    )
