import io

import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from harness.photo_forms import encoded, with_another
from tests.browser.journey import Pointer
from tests.factories import make_community, make_member, portrait
from tests.live import violations

HAND_OVER = """([kind, bytes]) => {
    const files = new DataTransfer();
    files.items.add(new File([new Uint8Array(bytes)], "me.jpg"));
    if (kind === "paste") dispatchEvent(new ClipboardEvent(kind, {clipboardData: files}));
    else dispatchEvent(new DragEvent(kind, {dataTransfer: files}));
}"""


@pytest.fixture
def person(visit):
    return Pointer(visit(make_member(make_community()), reverse("photo"), service_workers="block"))


def choose(person, photo):
    person.page.get_by_label("Choose a photo").set_input_files(
        {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": photo}
    )


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_photo_can_be_dropped_or_pasted(person, kind):
    person.page.evaluate(HAND_OVER, [kind, list(portrait())])
    person.sees("Here you are")


def test_the_cameras_picture_is_traced(person):
    person.press("Use the camera")
    person.press("Take the photo")
    expect(person.page.locator("main [role=alert]")).to_contain_text(
        "couldn’t find a face"
    )  # it films a test card


def test_a_large_photo_is_shrunk_before_it_is_sent(person):
    large = io.BytesIO()
    Image.open(io.BytesIO(portrait())).resize((3072, 3600)).save(large, "JPEG", quality=100)
    with person.page.expect_request("**/api/v1/photos/") as sent:
        choose(person, large.getvalue())
    assert int(sent.value.all_headers()["content-length"]) < large.tell() / 3
    person.sees("Here you are")


def test_a_failed_upload_says_so_and_can_be_tried_again(person):
    person.page.context.set_offline(True)
    choose(person, portrait())
    expect(person.page.locator("main [role=alert]")).to_contain_text("Check your connection")
    person.page.context.set_offline(False)
    choose(person, portrait())
    person.sees("Here you are")


def test_of_two_faces_the_one_taken_is_ringed_on_the_browsers_own_copy_and_back_leads_on(person):
    page, alone = person.page, Image.open(io.BytesIO(portrait()))
    together = with_another(alone, 0.65)
    choose(person, encoded(together))
    expect(page.get_by_text("your browser’s own copy")).to_be_visible()
    assert page.locator("#face-taken image").get_attribute("href").startswith("blob:")
    ring = page.locator("#face-taken circle").last
    between_the_eyes = 100 * 265 / max(together.size)
    assert float(ring.get_attribute("cx")) == pytest.approx(between_the_eyes, abs=3)
    assert violations(page) == []

    page.reload()
    expect(page.get_by_text("more than one face")).to_be_visible()
    expect(page.locator("#own-copy")).to_be_hidden()
    person.press("Keep the new one")
    person.sees("Add your look")
    page.go_back()
    person.sees("You kept this one")
    person.press("Try another photo")
    expect(page.get_by_role("link", name="Keep the contour that I have")).to_be_visible()


def test_keeping_a_drawing_that_another_tab_replaced_leads_to_the_later_one(person):
    choose(person, portrait())
    person.sees("Here you are")
    other = Pointer(person.page.context.new_page())
    other.page.goto(reverse("photo"))
    choose(other, portrait())
    other.sees("Here you are")
    person.press("Keep the new one")
    person.sees("That drawing is gone")
    person.press("See your latest photo’s drawing")
    expect(person.page).to_have_url(other.page.url)
