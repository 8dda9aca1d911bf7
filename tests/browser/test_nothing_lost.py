"""What a member does with no network, with no login, or twice."""

import re

import pytest
from playwright.sync_api import expect

from harness.servers import wait_until
from matching.matches.fetching import match_for
from members.models import Session
from safety.models import Report
from tests.browser.test_chat import say, stored
from tests.chat.sockets import App, make_couple
from tests.factories import PASSWORD, make_community, make_match, make_member
from tests.live import violations

UNREACHABLE = "We couldn’t reach the site"


@pytest.fixture
def couple(site):
    return make_couple()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expire(member):
    Session.objects.filter(member=member).delete()


def log_in(page, member):
    page.get_by_label("Email").fill(member.email)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    press(page, "Log in")
    expect(page.locator("body")).to_have_attribute("data-member", str(member.public_id))


def log_in_beside(page, member):
    """In another tab of the same browser."""
    tab = page.context.new_page()
    tab.goto("/accounts/login/")
    log_in(tab, member)
    return tab


def kept(page):
    return page.evaluate("Object.keys(localStorage)")


def leave_waiting(visit, member, match, text):
    """Write with the link down, and leave the chat. Pages then load, but messages don't get through."""
    page = visit(member, "/you/", service_workers="block")
    page.route_web_socket(re.compile("/ws/"), lambda socket: None)
    page.context.route(re.compile("/messages/$"), lambda route: route.abort())
    page.goto(f"/chats/{match.public_id}/")
    say(page, text)
    page.goto("/you/")
    expect(page.get_by_text("Messages waiting to be sent: 1")).to_be_visible()
    return page


def test_an_answer_survives_no_network_an_expired_login_and_a_double_tap(visit):
    community = make_community()
    wren = make_member(community)
    match = make_match(wren, make_member(community, gender="man"))
    page = visit(wren, f"/matches/{match.public_id}/")

    page.context.set_offline(True)
    press(page, "Yes")
    expect(page.get_by_text(UNREACHABLE)).to_be_in_viewport()
    page.context.set_offline(False)
    expire(wren)
    press(page, "Yes")
    expect(page.get_by_text("You were logged out before everything was sent")).to_be_visible()
    log_in(page, wren)
    expect(page.get_by_text("this hasn’t been sent yet")).to_be_in_viewport()
    assert not match_for(wren, match.public_id).answer
    press(page, "Yes")

    button = page.get_by_role("button", name="Change my answer to no")
    button.hover()
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    with page.expect_navigation(wait_until="commit"):
        button.dblclick()
    # The slower kind of double tap, whose second half lands on the next page.
    page.wait_for_selector(".settling")
    place = page.get_by_role("button", name="Change my answer to yes").bounding_box()
    page.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
    expect(page.locator(".settling")).to_have_count(0)
    assert (len(posts), match_for(wren, match.public_id).answer) == (1, "no")


def test_a_report_keeps_its_note_until_it_is_sent_and_shows_its_error(site, visit, couple):
    wren, _, match = couple
    page = visit(wren, f"/matches/{match.public_id}/report/")
    note, field = "\n".join(["x" * 99] * 20) + "😀", page.get_by_label("Tell us more")
    page.get_by_role("radio").last.check()
    page.get_by_label("Block them too").uncheck()
    field.fill(note + "!")
    page.set_viewport_size({"width": 360, "height": 400})
    press(page, "Send report")
    expect(page.get_by_text("it has 2001")).to_be_in_viewport(ratio=1)
    expect(field).to_be_focused()
    field.fill(note)

    page.wait_for_function("() => navigator.serviceWorker.controller")
    page.context.route("**/report/", lambda route: route.abort(), times=1)  # lost after the check
    press(page, "Send report")
    expect(page.get_by_text(UNREACHABLE)).to_be_in_viewport()

    expire(wren)
    press(page, "Send report")
    log_in(page, wren)
    expect(field).to_have_value(note)
    expect(page.get_by_role("radio").last).to_be_checked()
    expect(page.get_by_label("Block them too")).not_to_be_checked()

    expire(wren)
    log_in_beside(page, wren)  # which makes this page's CSRF token stale
    with page.expect_navigation():
        press(page, "Send report")
    assert Report.objects.get(reporter=wren).note == note


def test_ratings_count_once_accepted_and_outlive_their_page_and_login(visit):
    wren = make_member(make_community())
    page = visit(wren, "/rate/")
    expire(wren)
    press(page, "6")
    expect(page.get_by_text("Ratings waiting to be saved: 1")).to_be_visible()
    expect(page.locator("#tally")).to_have_text("0 of 10")
    expect(page.locator("#trouble")).to_be_hidden()
    page.get_by_role("link", name="Log in again").click()
    log_in(page, wren)
    expect(page.locator("#tally")).to_have_text("1 of 10")

    expire(wren)
    log_in_beside(page, wren).close()
    press(page, "2")
    expect(page.locator("#tally")).to_have_text("2 of 10")
    assert list(wren.ratings.order_by("pk").values_list("value", flat=True)) == [6, 2]


def test_a_waiting_message_outlives_an_expired_login_and_goes_from_any_page(visit, couple):
    wren, _, match = couple
    page = leave_waiting(visit, wren, match, "On my way")
    expire(wren)
    page.context.unroute_all()
    page.reload()
    expect(page.get_by_text("You were logged out before everything was sent")).to_be_visible()
    log_in(page, wren)
    wait_until(lambda: page.title() and not kept(page), what="the message")
    assert stored(match) == ["On my way"]
    expect(page.get_by_text("Messages waiting")).to_be_hidden()


def test_a_waiting_message_is_never_sent_as_or_shown_to_the_next_member(site, visit, couple):
    wren, rowan, match = couple
    page = visit(wren, f"/chats/{match.public_id}/")
    form = page.context.new_page()
    form.goto("/you/chat/")
    page.context.set_offline(True)
    say(page, "Only from Wren")
    page.context.clear_cookies()
    session = {"name": "mkq_session", "value": App(site, rowan).token, "url": site.url}
    page.context.add_cookies([session])
    page.context.set_offline(False)

    expect(page.get_by_role("heading", name="Wren")).to_be_visible()  # now Rowan's side of the chat
    say(page, "From Rowan")
    expect(page.get_by_role("img", name="Sent")).to_have_count(1)
    expect(page.get_by_text("Only from Wren")).to_have_count(0)
    expect(form.get_by_role("link", name="Log in again")).to_be_visible()
    press(form, "Save")
    expect(form.get_by_text("Somebody else has logged in")).to_be_visible()
    assert stored(match) == ["From Rowan"]
    assert len(kept(page)) == 1


def test_a_message_that_cannot_go_is_shown_and_logout_asks_before_deleting_it(site, visit, couple):
    wren, rowan, match = couple
    page = leave_waiting(visit, wren, match, "Too late")
    App(site, rowan).call("POST", f"matches/{match.public_id}/block")
    page.context.unroute_all()
    expect(page.locator("#refused")).to_contain_text(
        "This message wasn’t sent. This chat has ended. Too late"
    )
    assert violations(page) == []

    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        press(page, "Log out")
    assert "haven’t been sent" in asked.value.message
    assert len(kept(page)) == 1
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        press(page, "Log out")
    assert kept(page) == []
