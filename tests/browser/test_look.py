import re

import pytest
from playwright.sync_api import expect

from contours.maths.geometry.drawing import svg
from contours.maths.geometry.looks import Look
from contours.own_look import look_of
from tests.browser.journey import Pointer
from tests.factories import make_community, make_member
from tests.promises.leaks import stroke


def test_a_look_is_previewed_saved_and_downloaded_and_the_file_is_taken_back(site, visit, tmp_path):
    member, look = make_member(make_community()), Look("bun", glasses="round")
    page = visit(member, "/you/look/")
    person, paths = Pointer(page), page.locator(".mirror path")
    page.get_by_label("Bun", exact=True).check()
    expect(paths).to_have_count(svg(member.contour.points, Look("bun")).count("<path"))
    page.context.set_offline(True)
    page.get_by_label("Round glasses").check()
    expect(page.locator("#look .note.error").first).to_be_visible()
    page.context.set_offline(False)
    expect(paths).to_have_count(svg(member.contour.points, look).count("<path"))
    person.press("Save my look")
    person.sees("Your contour")
    member.refresh_from_db()
    assert look_of(member) == look

    with page.expect_download() as download:
        page.get_by_role("link", name="Download it").click()
    download.value.save_as(tmp_path / "contour.png")
    page.goto("/you/photo/")
    page.locator("[type=file]").set_input_files(tmp_path / "contour.png")
    person.sees("Here you are")
    assert stroke(member.contour.points) in page.get_by_label("Your new contour").inner_html()
    person.press("Keep the new one")
    page.wait_for_url("/")  # the look is not asked for again


@pytest.mark.slow
def test_a_card_of_another_gender_takes_the_place_of_the_last_whole(site, visit):
    page = visit(make_member(make_community(), seeks=["woman", "man"]), "/rate/")
    stage, looks = page.locator("#stage"), set()
    for _ in range(40):  # the cards are chosen at random
        page.get_by_role("button", name="Skip").click()
        expect(stage).to_have_attribute("aria-busy", "false")
        drawn = stage.locator("svg").first
        expect(drawn.locator("rect")).to_have_count(1)
        assert "NaN" not in drawn.inner_html()
        looks.add(re.sub("[^mlqt]", "", drawn.inner_html()))
        if len(looks) > 1:
            break
    assert len(looks) == 2
