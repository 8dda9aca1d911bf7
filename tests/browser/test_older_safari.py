"""What Safari lacks on iOS 16.0, by MDN's tables: looked for in the source, and taken away from Chromium."""

import re
from pathlib import Path

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.journey import Pointer
from tests.factories import make_community, make_match, make_member

ROOT = Path(__file__).parents[2]
TOO_NEW = {
    "js": r"OffscreenCanvas|Popover|beforeunload|requestIdleCallback|\(\?<[=!]"
    r"|\.to(Sorted|Reversed|Spliced)\("
    r"|\.groupBy\(|withResolvers|AbortSignal\.any|URL\.(canParse|parse)|fromAsync|checkVisibility|WellFormed",
    "css": r"&|@starting-style|@scope|@property|\dr?lh\b|:popover-open|:user-invalid|@media[^{]*[<>]"
    r"|user-select|hyphens|backdrop-filter",
    "html": r"\bpopover|importmap|commandfor|<search\b",
}
TAKE_AWAY = """
    delete window.OffscreenCanvas;
    delete window.Notification;
    delete window.PushManager;
    for (const name of ["showPopover", "hidePopover", "togglePopover"]) delete HTMLElement.prototype[name];
"""


@pytest.mark.parametrize("kind", TOO_NEW)
def test_no_file_uses_what_is_too_new(kind):
    files = [path for folder in ("static", "templates") for path in (ROOT / folder).rglob(f"*.{kind}")]
    assert files
    for path in files:
        source = re.sub(r"-webkit-([\w-]+: [\w-]+;) \1", "", path.read_text())  # a property with its prefix
        assert not re.search(TOO_NEW[kind], source), path


def without_new_colours(route):
    response = route.fetch()
    route.fulfill(response=response, body=re.sub("color-mix|light-dark", "unknown", response.text()))


def test_the_camera_the_scale_and_the_chats_menu_work_without_them(visit):
    community = make_community()
    wren = make_member(community)
    match = make_match(wren, make_member(community, gender="man"), mutual=True)
    page = visit(wren, reverse("offline"), service_workers="block")
    page.add_init_script(TAKE_AWAY)
    page.route("**/*.css", without_new_colours)
    person = Pointer(page)

    page.goto(reverse("photo"))
    person.press("Use the camera")
    person.press("Take the photo")
    expect(page.locator("main [role=alert]")).to_contain_text("couldn’t find a face")  # it films a test card

    page.goto(reverse("rate"))
    expect(page.locator(".scale button").last).to_have_css("background-color", "rgb(255, 253, 248)")

    page.goto(reverse("chat", args=[match.public_id]))
    person.press("Options")
    expect(page.get_by_role("link", name="Report")).to_be_visible()
    page.mouse.click(20, 400)
    expect(page.get_by_role("link", name="Report")).to_be_hidden()
    person.press("Options")
    person.press("Swap contact details")
    expect(page.get_by_label("Your number, handle or email")).to_be_focused()
