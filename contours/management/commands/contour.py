import json
import os
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from contours.maths.contour_file import MEDIA_TYPES, Carried, write
from contours.maths.geometry.features import GROUPS, NAMES, features
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import GENDERS, gender_code
from contours.maths.geometry.veil import family_of, veil_of
from contours.maths.vision import Tracing, trace
from contours.maths.vision.refusals import MAX_BYTES, Cause, PhotoRefused


class Command(BaseCommand):
    help = "Trace photos as the worker does, and print their contours. Needs no site."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("photos", nargs="+", metavar="PHOTO")
        parser.add_argument("--json", action="store_true", help="print one JSON object per photo")
        parser.add_argument(
            "--gender", choices=GENDERS, help="with --json, add the veil that matches would see"
        )
        parser.add_argument("--save", type=Path, metavar="FILE", help="write a contour file, .png or .svg")

    def handle(self, *args: Any, photos: list[str], save: Path | None, **options: Any) -> None:
        if save and (len(photos) > 1 or kind_of(save) not in MEDIA_TYPES):
            raise CommandError("--save takes one photo, and a name that ends in .png or .svg")
        refused = 0
        for photo in photos:
            result = outcome(photo, options["gender"], save)
            refused += result["status"] == "refused"
            self.stdout.write(json.dumps(result) if options["json"] else in_words(result))
        if refused:
            raise CommandError(f"refused {refused} of {len(photos)}")


def outcome(photo: str, gender: str | None = None, save: Path | None = None) -> dict[str, Any]:
    try:
        data = read(photo)
        with quietly():
            tracing = trace(data)
    except PhotoRefused as refusal:
        return {"file": photo, "status": "refused", "reason": refusal.reason, "message": refusal.message}
    if save:
        save_contour(tracing, save)
    face = at_rest(tracing.points)
    veil = {"veil": veil_of(family_of([face], gender_code(gender)))[0].tolist()} if gender else {}
    return {
        "file": photo,
        "status": "ok",
        "features": features(tracing.points).tolist(),
        "outlines": {name: outline.round(2).tolist() for name, outline in tracing.outlines.items()},
        "points": tracing.points.tolist(),
        "at_rest": face.tolist(),
        **veil,
    }


def read(photo: str) -> bytes:
    try:
        with Path(photo).open("rb") as file:
            return file.read(MAX_BYTES + 1)  # one byte past the limit is enough to be refused
    except OSError:
        raise PhotoRefused(Cause.MISSING) from None


@contextmanager
def quietly() -> Iterator[None]:
    """MediaPipe's C++ writes notes for its own developers straight to the descriptor of standard error."""
    with os.fdopen(os.dup(2)) as real, Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(real.fileno(), 2)


def kind_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def save_contour(tracing: Tracing, path: Path) -> None:
    content = write(Carried(tracing.points, tracing.pipeline_version), kind_of(path))
    try:
        with path.open("xb") as file:  # never over another file, which may be the photo
            file.write(content)
    except OSError as error:
        raise CommandError(f"could not write {path}: {error.strerror}") from None


def in_words(result: dict[str, Any]) -> str:
    if result["status"] == "refused":
        return f"{result['file']}: refused ({result['reason']}). {result['message']}"
    columns = GROUPS["non_outline"]
    rows = zip(NAMES[columns], result["features"][columns], strict=True)
    return "\n".join([f"{result['file']}: traced", *(f"  {name:<16}{value:7.3f}" for name, value in rows)])
