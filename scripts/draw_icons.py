"""Draws the installed app's icons from the favicon: `python -m scripts.draw_icons`. Needs Chromium."""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

STATIC = Path(__file__).parents[1] / "static"
# Launchers crop a maskable icon, and Android keeps only a badge's transparency.
ICONS = {
    "icon-192": (192, ""),
    "icon-512": (512, ""),
    "icon-maskable": (512, "rect { rx: 0 } path { scale: 0.85; transform-origin: center }"),
    "badge": (96, "rect { display: none } path { scale: 1.25; transform-origin: center }"),
}


def main() -> None:
    favicon = (STATIC / "favicon.svg").read_text()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, (size, style) in ICONS.items():
            page.set_content(f"<style>svg {{ width: {size}px }} {style}</style>{favicon}")
            picture = Image.open(io.BytesIO(page.locator("svg").screenshot(omit_background=True)))
            picture.quantize(32).save(STATIC / "app" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
