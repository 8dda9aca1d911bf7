"""An open page keeps up with what happens elsewhere."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from chat.messages import send_message
from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from matching.models.matches import Match
from matching.rounds.schedule import schedule_of
from tests.chat.sockets import make_couple
from tests.factories import make_community, make_match, make_member
from tests.live import violations
from tests.matching.rated import give_ratings


@pytest.fixture
def watch(site, visit):
    def open_page(member, name):
        page = visit(member, reverse("offline"), service_workers="block")
        page.clock.install()
        page.goto(reverse(name))
        return page

    return open_page


def after_a_while(page):
    with page.expect_response(lambda response: response.request.resource_type == "fetch"):
        page.clock.fast_forward(21_000)
    return page


def test_home_follows_a_round_from_the_countdown_to_the_end_of_its_matches(watch):
    community = make_community()
    member = make_member(community)
    give_ratings([member])
    schedule_of(community.pool_id)
    page = watch(member, "home")
    expect(page.get_by_text("You’re in the next round")).to_be_visible()

    partners = [make_member(community, gender="man") for _ in range(7)]
    matches = [make_match(member, partner) for partner in partners]
    expect(after_a_while(page).get_by_text("7 matches to answer")).to_be_visible()
    last = page.locator(f"a[href*='{matches[-1].public_id}']")
    last.focus()
    for match, answer in zip(matches, ["yes", "yes", "no"], strict=False):
        answer_match(side=match_for(member, match.public_id), answer=answer)
    answer_match(side=match_for(partners[0], matches[0].public_id), answer="yes")
    expect(after_a_while(page).get_by_text("You both said yes. Say hello.")).to_be_visible()
    expect(last).to_be_focused()
    assert violations(page) == []

    Match.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    expect(after_a_while(page).get_by_text("6 matches have ended")).to_be_visible()

    page.context.clear_cookies()
    expect(after_a_while(page).get_by_role("link", name="Log in").first).to_be_visible()


def test_the_count_on_the_chats_tab_keeps_up_on_a_form_and_leaves_the_typing_alone(watch):
    wren, rowan, match = make_couple()
    page = watch(wren, "profile")
    page.get_by_label("Your name").fill("Half typ")
    expect(page.locator("#unread")).to_be_hidden()
    page.context.set_offline(True)
    send_message(side=match_for(rowan, match.public_id), text="Hello")
    page.clock.fast_forward(21_000)
    page.context.set_offline(False)
    expect(page.locator("#unread")).to_have_text("1 unread")
    send_message(side=match_for(rowan, match.public_id), text="Anyone there?")
    expect(after_a_while(page).locator("#unread")).to_have_text("2 unread")

    page.context.clear_cookies()
    page.clock.fast_forward(21_000)
    page.wait_for_timeout(300)
    expect(page.get_by_label("Your name")).to_have_value("Half typ")
