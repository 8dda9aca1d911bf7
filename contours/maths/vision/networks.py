"""MediaPipe's face detectors and face mesh. No other module imports MediaPipe."""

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
# in two lanes that run side by side. The score is a stream inside FaceLandmarkCpu.
_LANES = (1, 2)
_SCORE = "facelandmarkcpu_{}__face_presence_score"
_MESH_GRAPH = 'input_side_packet: "with_attention"' + "".join(
    f"""
    input_stream: "image_{lane}"
    input_stream: "region_{lane}"
    output_stream: "mesh_{lane}"
    output_stream: "{_SCORE.format(lane)}"
    node {{
        calculator: "FaceLandmarkCpu"
        input_stream: "IMAGE:image_{lane}"
        input_stream: "ROI:region_{lane}"
        input_side_packet: "WITH_ATTENTION:with_attention"
        output_stream: "LANDMARKS:mesh_{lane}"
    }}"""
    for lane in _LANES
)
_WHOLE = NormalizedRect(x_center=0.5, y_center=0.5, width=1, height=1)

# A graph serves one caller at a time.
_detecting, _meshing = threading.Lock(), threading.Lock()


class Range(IntEnum):
    """The two detectors. The near one is faster and surer, but misses small faces."""

    NEAR = 0
    FAR = 1


@dataclass(frozen=True)
class Detection:
    """A face in a square image, in shares of its side."""

    centre: tuple[float, float]
    width: float
    level: complex  # the direction from the person's right eye to their left
    sideways: float  # how far the nose is from midway between the ears, as a share of their distance
    score: float


@dataclass(frozen=True)
class Mesh:
    vertices: NDArray[np.float64]  # (478, 3), in shares of the crop's side
    score: float  # that the crop holds a face


def detect(image: NDArray[np.uint8], reach: Range) -> list[Detection]:
    """The roughly upright faces in a square RGB image."""
    with _detecting:
        found = _detector(reach).process(image).detections or []
    faces = []
    for face in found:
        box, keypoints = face.location_data.relative_bounding_box, face.location_data.relative_keypoints
        right_eye, left_eye, nose, _, right_ear, left_ear = (complex(p.x, p.y) for p in keypoints)
        if box.width > 0 and left_eye != right_eye and left_ear != right_ear:
            faces.append(
                Detection(
                    centre=(box.xmin + box.width / 2, box.ymin + box.height / 2),
                    width=box.width,
                    level=(left_eye - right_eye) / abs(left_eye - right_eye),
                    sideways=abs(((nose - right_ear) / (left_ear - right_ear)).real - 0.5),
                    score=face.score[0],
                )
            )
    return faces


def meshes(*crops: NDArray) -> list[Mesh]:
    """The mesh in each of one or two square, upright RGB crops, less any that plainly holds no face."""
    inputs: dict[str, object] = {}
    for lane, crop in zip(_LANES, crops, strict=False):
        inputs |= {f"image_{lane}": crop, f"region_{lane}": _WHOLE}
    with _meshing:
        result = _mesher().process(inputs)
    return [
        Mesh(np.array([(p.x, p.y, p.z) for p in mesh.landmark]), getattr(result, _SCORE.format(lane)))
        for lane in _LANES
        if (mesh := getattr(result, f"mesh_{lane}"))
    ]


@cache
def _detector(reach: Range) -> FaceDetection:
    return FaceDetection(min_detection_confidence=0.4, model_selection=int(reach))


@cache
def _mesher() -> SolutionBase:
    graph = text_format.Parse(_MESH_GRAPH, CalculatorGraphConfig())
    return SolutionBase(
        graph_config=graph, side_inputs={"with_attention": True}, outputs=list(graph.output_stream)
    )
