import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from contours.maths.geometry.features import GROUPS, NAMES, features
from contours.maths.vision import trace
from contours.maths.vision.refusals import MAX_BYTES, Cause, PhotoRefused


class Command(BaseCommand):
    help = "Trace photos as the worker does, and print their contours. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("photos", nargs="+", metavar="PHOTO")
        parser.add_argument("--json", action="store_true", help="print one JSON object per photo")

    def handle(self, *args: Any, photos: list[str], **options: Any) -> None:
        refused = 0
        for photo in photos:
            result = outcome(photo)
            refused += result["status"] == "refused"
            self.stdout.write(json.dumps(result) if options["json"] else in_words(result))
        if refused:
            raise CommandError(f"refused {refused} of {len(photos)}")


def outcome(photo: str) -> dict[str, Any]:
    try:
        tracing = trace(read(photo))
    except PhotoRefused as refusal:
        return {"file": photo, "status": "refused", "reason": refusal.reason, "message": refusal.message}
    return {
        "file": photo,
        "status": "ok",
        "features": features(tracing.points).tolist(),
        "outlines": {name: outline.round(2).tolist() for name, outline in tracing.outlines.items()},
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
