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

# MediaPipe's own mesh graph starts with a detector that misses small faces. This one takes our crop.
_MESH_GRAPH = """
    input_stream: "image"
    input_stream: "region"
    input_side_packet: "with_attention"
    output_stream: "landmarks"
    node {
        calculator: "FaceLandmarkCpu"
        input_stream: "IMAGE:image"
        input_stream: "ROI:region"
        input_side_packet: "WITH_ATTENTION:with_attention"
        output_stream: "LANDMARKS:landmarks"
    }
"""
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


def mesh(crop: NDArray[np.uint8]) -> NDArray[np.float64] | None:
    """The mesh (478, 3) in a square, upright RGB crop, in shares of its side; None if it holds no face."""
    with _meshing:
        found = _mesher().process({"image": crop, "region": _WHOLE}).landmarks
    return np.array([(p.x, p.y, p.z) for p in found.landmark]) if found else None


@cache
def _detector(reach: Range) -> FaceDetection:
    return FaceDetection(min_detection_confidence=0.4, model_selection=int(reach))


@cache
def _mesher() -> SolutionBase:
    graph = text_format.Parse(_MESH_GRAPH, CalculatorGraphConfig())
    return SolutionBase(graph_config=graph, side_inputs={"with_attention": True}, outputs=["landmarks"])
