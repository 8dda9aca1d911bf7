import re

import pytest
from playwright.sync_api import expect

from chat.models import Message
from harness.servers import wait_until
from tests.chat.sockets import App, make_couple
from tests.live import DESKTOP, violations


@pytest.fixture
def couple(site):
    wren, rowan, match = make_couple()
    return wren, rowan, match, f"/chats/{match.public_id}/"


def box(page):
    return page.get_by_label("Message", exact=True)


def say(page, text):
    box(page).fill(text)
    page.get_by_role("button", name="Send", exact=True).click()


def shows(page, texts):
    """Exactly these messages, in this order, and none of them still waiting."""
    expect(page.locator("#messages .text")).to_have_text(texts)
    expect(page.locator("[data-mark=waiting]")).to_have_count(0)


def stored(match):
    return list(match.messages.order_by("number").values_list("text", flat=True))


def new_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def accessible(page):
    assert violations(page) == []


def test_two_members_talk_with_typing_and_read_marks_and_a_live_inbox(visit, couple):
    wren, rowan, _, path = couple
    mine, theirs = visit(wren, path), visit(rowan, "/chats/")
    texts = ["<img src=x onerror=alert(1)> &amp;", "שלום 👩🏽‍🔬\n\n  second line"]
    for text in texts:
        say(mine, text)
    expect(theirs.locator(".chats .count")).to_have_text("2 unread")
    expect(theirs.locator("#unread")).to_have_text("2 unread")
    expect(mine.get_by_role("img", name="Sent")).to_have_count(2)
    accessible(theirs)

    theirs.get_by_role("link", name="Wren").click()
    expect(mine.get_by_role("img", name="Read")).to_have_count(2)
    assert theirs.locator("#messages .text").all_inner_texts() == texts
    box(theirs).press("H")
    expect(mine.get_by_text("typing…")).to_be_visible()
    accessible(mine)


def test_what_is_written_offline_outlives_its_tab_and_arrives_once_and_in_order(site, visit, couple):
    wren, rowan, match, path = couple
    page = visit(wren, path)
    tabs = [new_tab(page), new_tab(page)]
    page.context.set_offline(True)
    for text in ["one", "two"]:
        say(page, text)
    expect(tabs[0].locator("[data-mark=waiting]")).to_have_count(2)
    say(tabs[0], "three")
    page.close()
    App(site, rowan).say(match, "meanwhile")
    tabs[0].context.set_offline(False)
    for tab in tabs:
        shows(tab, ["meanwhile", "one", "two", "three"])
    assert stored(match) == ["meanwhile", "one", "two", "three"]


def test_a_conversation_survives_the_server_being_killed(site, visit, couple):
    wren, rowan, match, path = couple
    mine, theirs = visit(wren, path), visit(rowan, path)
    pages = [mine, new_tab(mine), theirs]
    for n in range(6):
        say(mine, f"wren {n}")
        say(theirs, f"rowan {n}")
        if n == 2:
            site.processes["web"].kill()
    try:
        expect(mine.get_by_text("Connecting…")).to_be_visible()
    finally:
        site.processes["web"].start()
    wait_until(lambda: len(stored(match)) >= 12, what="every message")
    for page in pages:
        shows(page, stored(match))
    for name in ["wren", "rowan"]:
        assert [text for text in stored(match) if name in text] == [f"{name} {n}" for n in range(6)]


class Line:
    """Carries a page's sockets, and can lose what the server says without closing anything."""

    def __init__(self, page):
        self.connections, self.dead = 0, None
        page.route_web_socket(re.compile("/ws/"), self.carry)

    def carry(self, route):
        number = self.connections = self.connections + 1
        route.connect_to_server().on_message(lambda frame: number == self.dead or route.send(frame))

    def cut(self):
        self.dead = self.connections


def test_a_link_that_dies_in_silence_loses_and_doubles_nothing(site, visit, couple):
    wren, rowan, match, path = couple
    page = visit(wren, "/chats/")
    line = Line(page)
    page.clock.install()
    page.goto(path)
    say(page, "one")
    shows(page, ["one"])

    line.cut()
    say(page, "stored, but never acknowledged")
    wait_until(lambda: page.title() and len(stored(match)) == 2, what="the message")
    page.clock.run_for(9_000)
    shows(page, stored(match))

    line.cut()
    App(site, rowan).say(match, "missed until the heartbeat")
    page.clock.run_for(40_000)
    shows(page, ["one", "stored, but never acknowledged", "missed until the heartbeat"])
    assert len(stored(match)) == 3


def test_history_loads_on_scroll_and_a_new_message_leaves_the_reader_in_place(site, visit, couple):
    wren, rowan, match, path = couple
    Message.objects.bulk_create(Message(match=match, number=n, sender=wren, text=n) for n in range(1, 71))
    page = visit(wren, path)
    expect(page.locator("#messages li")).to_have_count(30)
    for oldest in (41, 11):
        page.get_by_text(str(oldest), exact=True).scroll_into_view_if_needed()
        expect(page.get_by_text(str(oldest - 1), exact=True)).to_be_attached()
        expect(page.get_by_text(str(oldest), exact=True)).to_be_in_viewport()
    place = page.get_by_text("11", exact=True).bounding_box()["y"]
    App(site, rowan).say(match, "71")
    shows(page, [str(n) for n in range(1, 72)])
    assert page.get_by_text("11", exact=True).bounding_box()["y"] == pytest.approx(place, abs=1)

    page.get_by_role("button", name="Jump to the latest 1").click()
    page.set_viewport_size({"width": 360, "height": 380})  # as when the keyboard comes up
    expect(page.get_by_text("71", exact=True)).to_be_in_viewport(ratio=1)
    expect(box(page)).to_be_in_viewport(ratio=1)


def test_a_draft_is_kept_and_a_refused_message_stays_in_the_box(visit, couple):
    wren, _, match, path = couple
    page = visit(wren, path)
    page.get_by_role("button", name="ideal Sunday").click()
    page.reload()
    expect(box(page)).to_have_value("What’s your ideal Sunday?")

    say(page, "😀" * 4_001)
    expect(page.get_by_role("alert")).to_contain_text("too long")
    expect(box(page)).to_have_value("😀" * 4_001)
    say(page, "\x1f")  # a space to the server, but not to the page
    expect(page.get_by_role("alert")).to_contain_text("blank")
    expect(box(page)).to_have_value("\x1f")
    say(page, "😀" * 4_000)
    shows(page, ["😀" * 4_000])
    assert stored(match) == ["😀" * 4_000]


def test_a_member_writes_and_swaps_contact_details_by_keyboard_alone(site, visit, couple):
    wren, rowan, match, path = couple
    App(site, rowan).call("PUT", f"chats/{match.public_id}/contact", contact="@rowan")
    page = visit(wren, path, viewport=DESKTOP, color_scheme="dark")
    expect(box(page)).to_be_focused()
    accessible(page)
    for key in ["a", "Shift+Enter", "b", "Enter"]:
        page.keyboard.press(key)
    shows(page, ["a\nb"])
    for key in ["Shift+Tab"] * 3 + ["Enter", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_label("Your number, handle or email")).to_be_focused()
    accessible(page)
    page.keyboard.type("@wren\n")
    expect(page.get_by_role("definition")).to_have_text(["@rowan", "@wren"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Options")).to_be_focused()


def test_a_block_ends_the_partners_open_chat_and_wipes_their_draft(site, visit, couple):
    wren, rowan, match, path = couple
    page = visit(wren, path)
    say(page, "Hello")
    shows(page, ["Hello"])
    box(page).fill("Unsent")
    App(site, rowan).call("POST", f"matches/{match.public_id}/block")
    expect(page.get_by_role("heading", name="This chat has ended")).to_be_visible()
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('chat:'))") == []
    accessible(page)
    page.goto("/you/chat/")
    accessible(page)
