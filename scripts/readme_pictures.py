"""Draw the README's picture again, from a fresh demo site: python -m scripts.readme_pictures"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Page, sync_playwright

from harness.site import Site

PICTURE = Path(__file__).parents[1] / "docs" / "screens.png"
WIDTH, HEIGHT, GAP, SCALE = 360, 720, 24, 2
TALK = [
    "So you’re the eyebrows.",
    "And you’re the smile!",
    "Coffee on Thursday?",
    "The library café, at four ☕",
]


def log_in(browser: Browser, site: Site, name: str) -> Page:
    page = browser.new_page(
        base_url=site.url,
        viewport={"width": WIDTH, "height": HEIGHT},
        device_scale_factor=SCALE,
        reduced_motion="reduce",
        bypass_csp=True,
    )
    page.goto("/demo/")
    page.get_by_role("button", name=name).click()
    page.wait_for_url("/")
    return page


def shoot(page: Page) -> Image.Image:
    page.wait_for_timeout(500)
    return Image.open(io.BytesIO(page.screenshot(style=".banner { display: none }")))


def screens(browser: Browser, site: Site) -> list[Image.Image]:
    ash, bay = (log_in(browser, site, name) for name in ["Demo Ash", "Demo Bay"])
    for page in (ash, bay):
        page.get_by_role("link", name="Lift the veil").click()
        page.get_by_role("link", name="Open the chat").click()
    for number, text in enumerate(TALK):
        (bay, ash)[number % 2].get_by_label("Message", exact=True).fill(text)
        (bay, ash)[number % 2].get_by_role("button", name="Send", exact=True).click()
        (ash, bay)[number % 2].locator("#messages").get_by_text(text).wait_for()
    chat = shoot(ash)
    ash.goto("/you/look/")
    ash.get_by_label("Box braids").evaluate("choice => choice.scrollIntoView({ block: 'center' })")
    look = shoot(ash)
    ash.goto("/rate/")
    rate = shoot(ash)
    ash.goto("/your-type/")
    your_type = shoot(ash)
    ash.get_by_role("button", name="Run a round now").click()
    ash.get_by_role("link", name="Turn over the first card").click()
    return [look, rate, your_type, shoot(ash), chat]


def side_by_side(shots: list[Image.Image]) -> Image.Image:
    width, height, gap = (SCALE * length for length in (WIDTH, HEIGHT, GAP))
    sheet = Image.new("RGB", (len(shots) * (width + gap) + gap, height + 2 * gap), "#e9dfcd")
    corners = Image.new("L", (width, height))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, width, height), gap, fill=255)
    for number, shot in enumerate(shots):
        sheet.paste(shot, (gap + number * (width + gap), gap), corners)
    return sheet


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), MKQ_DEMO="1") as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        side_by_side(screens(browser, site)).quantize(256, Image.Quantize.FASTOCTREE).save(
            PICTURE, optimize=True
        )


if __name__ == "__main__":
    main()
