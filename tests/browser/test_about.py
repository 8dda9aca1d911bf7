import os

import pytest
from playwright.sync_api import expect

from about.editing import said_by, update_about
from about.models import Topic
from tests.factories import make_community, make_match, make_member
from tests.live import violations
from tests.matching.rated import give_ratings


def look_at(page, name):
    assert violations(page) == []
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/about-{name}.png", full_page=True, animations="disabled")


@pytest.mark.slow
def test_a_member_says_more_while_waiting_and_answers_a_matchs_prompt(site, visit):
    community, topic = make_community(), dict(Topic.objects.values_list("text", "pk"))
    wren, rowan = make_member(community, "Wren"), make_member(community, "Rowan", gender="man")
    give_ratings([wren])
    page = visit(wren)
    look_at(page, "offer")
    page.get_by_role("link", name="While you wait").click()
    for choice in ["Friends", "Open to any", "English", "Hiking", "Baking", "Dogs"]:
        page.get_by_label(choice, exact=True).check()
    expect(page.get_by_label("Friends")).not_to_be_checked()
    page.get_by_label("Your answer").first.fill("Pancakes")
    look_at(page, "form")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    said = said_by(wren)
    assert (said["looking_for"], len(said["interests"]), len(said["prompts"])) == (["any"], 2, 1)

    written = [{"prompt": topic["I’m oddly good at"], "text": "Guessing the time without a clock."}]
    update_about(member=rowan, **said | {"looking_for": ["relationship", "friends"], "prompts": written})
    match = make_match(wren, rowan)
    theirs = visit(rowan, f"/matches/{match.public_id}/")
    theirs.get_by_role("button", name="Yes", exact=True).click()
    expect(theirs.get_by_role("heading", name="You said yes")).to_be_visible()
    page.goto(f"/matches/{match.public_id}/")
    expect(page.get_by_text("Hiking")).to_be_visible()
    look_at(page, "card")
    page.get_by_role("button", name="Yes", exact=True).click()
    expect(page.get_by_role("link", name="Answer this")).to_be_visible()
    look_at(page, "mutual")
    page.get_by_role("link", name="Answer this").click()
    page.get_by_label("Message", exact=True).fill("What time is it, then?")
    page.reload()
    expect(page.locator("#answering")).to_contain_text("without a clock")
    look_at(page, "openers")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#answering")).to_be_hidden()
    theirs.goto(f"/chats/{match.public_id}/")
    expect(theirs.locator("#messages .quote")).to_contain_text("without a clock")
    look_at(theirs, "quote")
