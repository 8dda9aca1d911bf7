import io

import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from tests.browser.journey import Pointer
from tests.factories import make_community, make_member, portrait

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
    expect(person.page.get_by_role("alert")).to_contain_text("couldn’t find a face")  # it films a test card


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
    expect(person.page.get_by_role("alert")).to_contain_text("Check your connection")
    person.page.context.set_offline(False)
    choose(person, portrait())
    person.sees("Here you are")
