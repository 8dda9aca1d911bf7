"""How faithful, telling, steady and fast the tracing is.

Each FOLDER holds photos/. With points.json and faces.csv beside it, outlines are scored against the placed
points; with means.csv, contours predict the rated impressions. Steadiness, speed and memory are measured
on the first folder's photos.
"""

from pathlib import Path

from benchmarks import report
from benchmarks.contours import accuracy, cost, impressions, steadiness
from harness.faces import photos_in, trace_folder

SECTIONS = ("accuracy", "impressions", "steadiness", "speed", "memory")


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section; may be repeated")
    options = parser.parse_args()
    sections, quick = options.only or SECTIONS, options.quick

    portraits = photos_in(options.folders[0] / "photos")
    figures: dict[str, float] = {}
    for folder in options.folders:
        rated = (folder / "means.csv").exists() and "impressions" in sections
        limit = (300 if rated else 20) if quick else None
        for photos in (folder / "photos", folder / "smiling"):
            if photos.is_dir() and (rated or not options.only):
                names, contours = trace_folder(photos, limit)
                figures["photos"] = figures.get("photos", 0) + len(photos_in(photos, limit))
                figures["traced"] = figures.get("traced", 0) + len(names)
                if rated and photos.name == "photos":
                    figures |= impressions.measure(folder, names, contours, quick=quick)
        if (folder / "points.json").exists() and "accuracy" in sections:
            figures |= accuracy.measure(folder, quick=quick)

    if "steadiness" in sections:
        figures |= steadiness.measure(portraits[: 1 if quick else 12])
    if "speed" in sections:
        figures |= cost.speed(portraits[0], repeats=5 if quick else 30)
    if "memory" in sections:
        figures |= cost.memory(portraits[0], quick=quick)
    report.show(figures, as_json=options.json)


if __name__ == "__main__":
    main()
