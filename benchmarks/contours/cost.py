"""The time for a 12-megapixel JPEG, and the memory for the largest photo allowed."""

import io
import math
import multiprocessing
import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np
from mediapipe.python.solutions.face_mesh import FaceMesh
from PIL import Image, ImageOps

from contours.maths.vision import trace
from contours.maths.vision.refusals import MAX_PIXELS
from harness.photo_forms import encoded, in_a_scene

LARGEST: dict[str, Callable[[Image.Image], bytes]] = {
    "jpeg": encoded,
    "progressive_jpeg": lambda image: encoded(image, progressive=True, subsampling="4:4:4"),
    "png": lambda image: encoded(image.convert("RGBA"), "PNG"),
    "webp": lambda image: encoded(image, "WEBP"),
    "heic": lambda image: encoded(image, "HEIF", quality=30),
    "avif": lambda image: encoded(image, "AVIF", quality=50),
}
# glibc then keeps what is freed, as it comes to in a process that has worked for a while. Fresh memory
# would cost the baseline, which needs far more of it, a page fault for every 4 kB.
REUSE_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**31)}


def speed(portrait: Path, *, repeats: int) -> dict[str, float]:
    """Against decoding the whole photo and running MediaPipe's own pipeline on it, in steady state."""
    spawn = multiprocessing.get_context("spawn")
    with patch.dict(os.environ, REUSE_MEMORY), ProcessPoolExecutor(1, spawn) as process:
        return process.submit(_race, portrait, repeats).result()


def _race(portrait: Path, repeats: int) -> dict[str, float]:
    mesh = FaceMesh(static_image_mode=True, refine_landmarks=True)

    def baseline(photo: bytes) -> None:
        mesh.process(np.asarray(Image.open(io.BytesIO(photo)).convert("RGB")))

    image = Image.open(portrait).convert("RGB")
    selfie = ImageOps.fit(image, (3000, 4000))
    # A sensor's grain triples the file, and unpacking it is work that no decoder can skip.
    grain = np.random.default_rng(0).normal(0, 4, (4000, 3000, 1)).astype(np.float32)
    photos = {
        "": selfie,
        "grainy_": Image.fromarray(np.clip(np.asarray(selfie) + grain, 0, 255).astype(np.uint8)),
        "half_length_": ImageOps.fit(in_a_scene(image, 2), (3000, 4000)),
    }
    figures: dict[str, float] = {}
    for name, picture in photos.items():
        photo = encoded(picture, quality=92)
        times = [[_cost(run, photo) for run in (baseline, trace)] for _ in range(repeats + 1)]
        # The best run of each is the one that other processes disturbed least.
        (slow, slow_cpu, page_faults), (fast, fast_cpu, _) = np.min(times[1:], axis=0)
        figures |= {f"{name}baseline_ms": slow, f"{name}trace_ms": fast, f"{name}speedup": slow / fast}
        figures[f"{name}cpu_speedup"] = slow_cpu / fast_cpu
        figures[f"{name}baseline_page_faults"] = page_faults
    return figures


def _cost(run: Callable[[bytes], object], photo: bytes) -> np.ndarray:
    """Milliseconds by the clock, milliseconds of processor time in all threads, and page faults."""

    def spent() -> np.ndarray:
        page_faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        return np.array([1000 * time.perf_counter(), 1000 * time.process_time(), page_faults])

    before = spent()
    run(photo)
    return spent() - before


def memory(portrait: Path, *, quick: bool) -> dict[str, float]:
    """The peak of a fresh process that has the models loaded, in MB."""
    side = math.isqrt(MAX_PIXELS)
    image = Image.new("RGB", (side, side), "slategray")
    image.paste(ImageOps.fit(Image.open(portrait), (3000, 3000)), (side // 3, side // 4))
    figures: dict[str, float] = {}
    for name in ["jpeg"] if quick else LARGEST:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            photos = portrait.read_bytes(), LARGEST[name](image)
            figures[f"peak_mb_{name}"] = process.submit(_peak_after, *photos).result()
    return figures


def _peak_after(*photos: bytes) -> int:
    for photo in photos:
        trace(photo)
    # Linux only. `getrusage` would count the parent's peak too.
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 // 10**6
