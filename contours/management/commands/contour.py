import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from contours.maths.geometry.features import GROUPS, NAMES, features
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import GENDERS, gender_code
from contours.maths.geometry.veil import family_of, veil_of
from contours.maths.vision import trace
from contours.maths.vision.refusals import MAX_BYTES, Cause, PhotoRefused


class Command(BaseCommand):
    help = "Trace photos as the worker does, and print their contours. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("photos", nargs="+", metavar="PHOTO")
        parser.add_argument("--json", action="store_true", help="print one JSON object per photo")
        parser.add_argument(
            "--gender", choices=GENDERS, help="with --json, add the veil that matches would see"
        )

    def handle(self, *args: Any, photos: list[str], **options: Any) -> None:
        refused = 0
        for photo in photos:
            result = outcome(photo, options["gender"])
            refused += result["status"] == "refused"
            self.stdout.write(json.dumps(result) if options["json"] else in_words(result))
        if refused:
            raise CommandError(f"refused {refused} of {len(photos)}")


def outcome(photo: str, gender: str | None = None) -> dict[str, Any]:
    try:
        tracing = trace(read(photo))
    except PhotoRefused as refusal:
        return {"file": photo, "status": "refused", "reason": refusal.reason, "message": refusal.message}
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


def in_words(result: dict[str, Any]) -> str:
    if result["status"] == "refused":
        return f"{result['file']}: refused ({result['reason']}). {result['message']}"
    columns = GROUPS["non_outline"]
    rows = zip(NAMES[columns], result["features"][columns], strict=True)
    return "\n".join([f"{result['file']}: traced", *(f"  {name:<16}{value:7.3f}" for name, value in rows)])
