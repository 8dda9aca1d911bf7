"""Turning a round's cards over."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.journey import Keyboard, Pointer
from tests.factories import make_community, make_hand, make_member
from tests.live import violations
from tests.matching.rated import give_ratings

TURNS = "() => document.getAnimations().some(({ animationName }) => animationName === 'turn')"


@pytest.fixture
def holder(site):
    member = make_member(make_community())
    give_ratings([member])
    make_hand(member)
    return member


def standings(page):
    return page.get_by_role("list", name="Your matches").get_by_role("link")


def test_the_cards_turn_over_one_at_a_time_by_keyboard_through_reload_and_back(holder, visit):
    page = visit(holder)
    keys = Keyboard(page)
    expect(page.get_by_role("link", name=re.compile(r"Card \d: Face down"))).to_have_count(3)
    keys.press("Turn over the first card")
    expect(page).to_have_title(re.compile("Card 1 of 3"))
    expect(page.locator(".turning")).to_have_css("animation-name", "turn")
    page.reload()
    assert not page.evaluate(TURNS)
    keys.press("Yes")
    keys.sees("You said yes")
    keys.press("Turn over the next card")
    expect(page).to_have_title(re.compile("Card 2 of 3"))
    page.go_back()
    keys.sees("You said yes")
    expect(page.get_by_role("link", name="Card 2: Waiting for your answer")).to_be_visible()
    assert violations(page) == []
    keys.press("Home")
    expect(standings(page)).to_contain_text(["You said yes", "Waiting for your answer", "Face down"])
    assert violations(page) == []


@pytest.mark.slow
def test_with_reduced_motion_a_card_lies_face_up_at_once_and_back_shows_it_turned(holder, visit):
    page = visit(holder, reduced_motion="reduce")
    Pointer(page).press("Turn over the first card")
    Pointer(page).sees("Would you like to meet?")
    assert page.evaluate("document.getAnimations().length") == 0
    back = "card => getComputedStyle(card, '::after').visibility"
    assert page.locator(".turning").evaluate(back) == "hidden"
    page.go_back()
    expect(standings(page)).to_contain_text(["Waiting for your answer", "Face down", "Face down"])


@pytest.mark.slow
def test_a_double_tap_neither_answers_an_unseen_card_nor_turns_the_next_one(holder, visit):
    page = visit(holder)
    # As each page begins: would a tap reach its main button?
    page.add_init_script("""addEventListener("DOMContentLoaded", () => {
        window.atFirst = getComputedStyle(document.querySelector("main .button")).pointerEvents;
    })""")
    pointer = Pointer(page)
    for name, heading in [("Turn over the first card", "Would you like to meet?"), ("Yes", "You said yes")]:
        pointer.press(name)
        pointer.sees(heading)
        assert page.evaluate("atFirst") == "none"
