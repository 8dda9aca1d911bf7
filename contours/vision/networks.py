"""MediaPipe's face detector and face mesh. No other module imports MediaPipe."""

import threading
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
from google.protobuf import text_format
from mediapipe.framework.calculator_pb2 import CalculatorGraphConfig
from mediapipe.framework.formats.rect_pb2 import NormalizedRect
from mediapipe.python.solution_base import SolutionBase
from mediapipe.python.solutions.face_detection import FaceDetection
from numpy.typing import NDArray

# MediaPipe's own mesh graph starts with a detector that misses small faces. This one takes our crops,
# and has two lanes, which run side by side.
_LANES = 2
_MESH_GRAPH = 'input_side_packet: "with_attention"' + "".join(
    f"""
    input_stream: "image_{lane}"
    input_stream: "region_{lane}"
    output_stream: "mesh_{lane}"
    node {{
        calculator: "FaceLandmarkCpu"
        input_stream: "IMAGE:image_{lane}"
        input_stream: "ROI:region_{lane}"
        input_side_packet: "WITH_ATTENTION:with_attention"
        output_stream: "LANDMARKS:mesh_{lane}"
    }}"""
    for lane in range(_LANES)
)
_WHOLE = NormalizedRect(x_center=0.5, y_center=0.5, width=1, height=1)

# A graph takes one image at a time.
_detecting, _meshing = threading.Lock(), threading.Lock()


class Range(IntEnum):
    """The two detectors. The near one is faster and surer, but needs a face a fifth as wide as the image."""

    NEAR = 0
    FAR = 1


@dataclass(frozen=True)
class Detection:
    """A face in a square image, in shares of its side."""

    centre: tuple[float, float]
    width: float
    across: complex  # from the person's right eye to their left
    score: float


def detect(image: NDArray[np.uint8], reach: Range) -> list[Detection]:
    """The roughly upright faces in a square RGB image."""
    with _detecting:
        found = _detector(reach).process(image).detections or []
    faces = []
    for face in found:
        box = face.location_data.relative_bounding_box
        right, left = (complex(point.x, point.y) for point in face.location_data.relative_keypoints[:2])
        centre = (box.xmin + box.width / 2, box.ymin + box.height / 2)
        faces.append(Detection(centre, box.width, left - right, face.score[0]))
    return [face for face in faces if face.width > 0 and face.across]


def meshes(*crops: NDArray) -> list[NDArray[np.float64]]:
    """The mesh (478, 3) in each of one or two square, upright RGB crops that holds a face.

    Coordinates are in shares of the crop's side.
    """
    inputs: dict[str, object] = {}
    for lane, crop in enumerate(crops):
        inputs |= {f"image_{lane}": crop, f"region_{lane}": _WHOLE}
    with _meshing:
        result = _mesher().process(inputs)
    found = (getattr(result, f"mesh_{lane}") for lane in range(len(crops)))
    return [np.array([(p.x, p.y, p.z) for p in mesh.landmark]) for mesh in found if mesh]


@cache
def _detector(reach: Range) -> FaceDetection:
    return FaceDetection(min_detection_confidence=0.4, model_selection=int(reach))


@cache
def _mesher() -> SolutionBase:
    graph = text_format.Parse(_MESH_GRAPH, CalculatorGraphConfig())
    return SolutionBase(
        graph_config=graph,
        side_inputs={"with_attention": True},
        outputs=[f"mesh_{lane}" for lane in range(_LANES)],
    )
