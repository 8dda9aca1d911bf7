"""A member meets every mishap in every action, in a random order. WALKS=20 tries more seeds."""

import itertools
import os
import random

import pytest
from playwright.sync_api import expect

from matching.matches.fetching import match_for
from tests.browser.test_chat import stored
from tests.browser.test_installed_app import with_worker
from tests.browser.test_nothing_lost import UNREACHABLE, expire, log_in
from tests.chat.sockets import make_couple
from tests.factories import make_match, make_member


class Walker:
    """Each action opens its page and returns the button to tap. `done` holds what has to be stored."""

    def __init__(self, visit, rng):
        self.member, _, self.chat = make_couple()
        self.match = make_match(self.member, make_member(self.member.community, gender="man"))
        self.rng, self.page, self.faults = rng, visit(self.member), []
        self.done = {"messages": [], "ratings": [], "answer": "", "paused": False}
        self.page.context.on("response", lambda reply: reply.status >= 500 and self.faults.append(reply.url))
        with_worker(self.page)

    def stored(self):
        self.member.refresh_from_db()
        return {
            "messages": stored(self.chat),
            "ratings": list(self.member.ratings.order_by("pk").values_list("value", flat=True)),
            "answer": match_for(self.member, self.match.public_id).answer,
            "paused": bool(self.member.paused),
        }

    def write(self):
        with self.page.expect_websocket(lambda socket: str(self.chat.public_id) in socket.url) as opened:
            self.page.goto(f"/chats/{self.chat.public_id}/", wait_until="commit")
        opened.value.wait_for_event("framereceived")  # or a lost login would end the page before the tap
        self.done["messages"].append(text := f"Hello {self.rng.getrandbits(20)}")
        self.page.get_by_label("Message", exact=True).fill(text)
        return self.page.get_by_role("button", name="Send", exact=True)

    def rate(self):
        self.page.goto("/rate/")
        self.done["ratings"].append(value := self.rng.randint(1, 7))
        return self.page.get_by_role("button", name=str(value), exact=True)

    def answer(self):
        self.page.goto(f"/matches/{self.match.public_id}/")
        self.done["answer"] = "no" if self.done["answer"] == "yes" else "yes"
        return self.page.locator(f"button[name=answer][value={self.done['answer']}]")

    def pause_or_resume(self):
        self.page.goto("/you/")
        self.done["paused"] = not self.done["paused"]
        return self.page.get_by_role("button", name="Pause" if self.done["paused"] else "Resume")

    # The mishaps. What `waits` goes later by itself; a form says that it has to be sent again.

    def tap_twice(self, button, waits):
        if waits:
            button.dblclick()
        else:
            with self.page.expect_navigation():
                button.dblclick()

    def go_offline(self, button, waits):
        self.page.context.set_offline(True)
        button.click()
        if waits:
            self.wander()
        else:
            expect(self.page.get_by_text(UNREACHABLE)).to_be_in_viewport()
        was_cut_off = self.page.get_by_role("heading", name="We can’t reach the site").is_visible()
        if was_cut_off:
            with self.page.expect_navigation():
                self.page.context.set_offline(False)
        else:
            self.page.context.set_offline(False)
        if not waits:
            with self.page.expect_navigation():
                button.click()

    def lose_the_login(self, button, waits):
        expire(self.member)
        button.click()
        if self.page.url.endswith("/rate/"):  # the other pages go to the login by themselves
            self.page.get_by_role("link", name="Log in again").click()
        expect(self.page.get_by_text("You were logged out before everything was sent")).to_be_visible()
        log_in(self.page, self.member)
        if not waits:
            expect(self.page.get_by_text("this hasn’t been sent yet")).to_be_in_viewport()
            with self.page.expect_navigation():
                button.click()

    def wander(self):
        self.rng.choice([self.page.go_back, self.page.reload])()
        expect(self.page.locator("main h1:visible, #messages").first).to_be_attached()
        expect(self.page.locator("a[href]:not(.skip):visible, button:visible").first).to_be_visible()


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
def test_a_random_walk_in_a_browser_loses_nothing_and_doubles_nothing(visit, seed):
    rng = random.Random(seed)
    walker = Walker(visit, rng)
    waiting, forms = [walker.write, walker.rate], [walker.answer, walker.pause_or_resume]
    mishaps = [walker.tap_twice, walker.go_offline, walker.lose_the_login]
    steps = list(itertools.product(waiting + forms, mishaps))
    rng.shuffle(steps)
    for action, mishap in steps:
        print(action.__name__, mishap.__name__)
        mishap(action(), waits=action in waiting)
        walker.wander()
        walker.page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes(':out:'))")
        assert walker.stored() == walker.done
        assert walker.faults == []
